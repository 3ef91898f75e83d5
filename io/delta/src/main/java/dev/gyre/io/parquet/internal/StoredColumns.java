package dev.gyre.io.parquet.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Rules on the columns that Parquet files and Delta tables hold. */
public final class StoredColumns {
    private StoredColumns() {}

    /** Calls the visitor with each field, at any depth, and with the elements of arrays and maps under their owner's name. */
    public static void forEach(StructType struct, Consumer<StructField> visitor) {
        struct.fields().forEach(field -> visit(field, visitor));
    }

    private static void visit(StructField field, Consumer<StructField> visitor) {
        visitor.accept(field);
        if (field.dataType() instanceof StructType struct) {
            forEach(struct, visitor);
        } else if (field.dataType() instanceof ArrayType array) {
            visit(new StructField(field.name(), array.elementType()), visitor);
        } else if (field.dataType() instanceof MapType map) {
            visit(new StructField(field.name(), map.keyType()), visitor);
            visit(new StructField(field.name(), map.valueType()), visitor);
        }
    }

    /** Refuses what a reader could not tell apart, or that has nothing to store. */
    public static void requireStorable(StructType schema) {
        forEach(new StructType().add("The row", schema), field -> {
            if (field.dataType() instanceof StructType struct) {
                if (struct.size() == 0) {
                    throw new GyreException(
                            "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                            "%s has no fields, so Parquet cannot hold it.".formatted(field.name()));
                }
                Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
                for (String name : struct.fieldNames()) {
                    if (!seen.add(name)) {
                        throw new GyreException(
                                "COLUMN_ALREADY_EXISTS", "Two columns are named %s. Rename one.".formatted(name));
                    }
                }
            }
        });
    }

    /** The index of the field with this name in any case, or -1. */
    public static int indexOf(StructType struct, String name) {
        return IntStream.range(0, struct.size())
                .filter(index -> struct.field(index).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    /** The type that has the fields of both. Single values must be of one type. */
    static DataType union(String name, DataType one, DataType other) {
        if (one instanceof StructType first && other instanceof StructType second) {
            List<StructField> fields = new ArrayList<>(first.fields());
            for (StructField field : second.fields()) {
                int index = indexOf(first, field.name());
                if (index < 0) {
                    fields.add(field);
                } else {
                    StructField known = fields.get(index);
                    fields.set(
                            index,
                            new StructField(known.name(), union(known.name(), known.dataType(), field.dataType())));
                }
            }
            return new StructType(fields);
        } else if (one instanceof ArrayType first && other instanceof ArrayType second) {
            return new ArrayType(union(name, first.elementType(), second.elementType()));
        } else if (one instanceof MapType first && other instanceof MapType second) {
            return new MapType(
                    union(name, first.keyType(), second.keyType()), union(name, first.valueType(), second.valueType()));
        } else if (!one.equals(other)) {
            throw new GyreException(
                    "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
                    "The files hold %s as both %s and %s. Declare a schema.".formatted(name, one.sql(), other.sql()));
        }
        return one;
    }
}
