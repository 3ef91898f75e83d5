package dev.gyre.io.internal.file;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How Auto Loader combines schemas. Names ignore case, and a column never changes its type. */
final class Schemas {
    private Schemas() {}

    /** The known columns and then the new ones, also inside structs, arrays and maps. */
    static StructType merge(StructType known, StructType found) {
        List<StructField> merged = new ArrayList<>(known.fields());
        Map<String, Integer> places = places(known);
        for (StructField field : found.asNullable().fields()) {
            Integer place = places.putIfAbsent(field.name(), merged.size());
            if (place == null) {
                merged.add(field);
            } else {
                StructField old = merged.get(place);
                merged.set(place, new StructField(old.name(), merge(old.dataType(), field.dataType()), old.nullable()));
            }
        }
        return new StructType(merged);
    }

    private static DataType merge(DataType known, DataType found) {
        if (known instanceof StructType old && found instanceof StructType more) {
            return merge(old, more);
        }
        if (known instanceof ArrayType old && found instanceof ArrayType more) {
            return new ArrayType(merge(old.elementType(), more.elementType()));
        }
        if (known instanceof MapType old && found instanceof MapType more) {
            return new MapType(old.keyType(), merge(old.valueType(), more.valueType()));
        }
        return known;
    }

    /** Whether a schema has a column that takes a file's without loss. */
    static boolean holds(StructType schema, StructField stored) {
        return schema.fields().stream()
                .anyMatch(field ->
                        field.name().equalsIgnoreCase(stored.name()) && holds(field.dataType(), stored.dataType()));
    }

    private static boolean holds(DataType type, DataType stored) {
        if (type instanceof StructType struct && stored instanceof StructType fields) {
            return fields.fields().stream().allMatch(field -> holds(struct, field));
        }
        if (type instanceof ArrayType array && stored instanceof ArrayType other) {
            return holds(array.elementType(), other.elementType());
        }
        if (type instanceof MapType map && stored instanceof MapType other) {
            return map.keyType().equals(other.keyType()) && holds(map.valueType(), other.valueType());
        }
        return type.equals(stored)
                || (type == DataType.BIGINT && stored == DataType.INT)
                || (type == DataType.DOUBLE && stored == DataType.FLOAT);
    }

    /** The schema with this type at a path, which is added if it is missing. An array's items are its {@code element}. */
    static StructType with(StructType schema, List<String> path, DataType type) {
        List<StructField> fields = new ArrayList<>(schema.fields());
        Integer place = places(schema).get(path.get(0));
        List<String> inside = path.subList(1, path.size());
        if (place == null) {
            fields.add(new StructField(path.get(0), within(DataType.VOID, inside, type)));
        } else {
            fields.set(
                    place,
                    new StructField(
                            fields.get(place).name(), within(fields.get(place).dataType(), inside, type)));
        }
        return new StructType(fields);
    }

    private static DataType within(DataType outer, List<String> path, DataType type) {
        if (path.isEmpty()) {
            return type;
        }
        List<String> rest = path.subList(1, path.size());
        if (outer instanceof ArrayType array && path.get(0).equalsIgnoreCase("element")) {
            return new ArrayType(within(array.elementType(), rest, type));
        }
        if (outer instanceof MapType map && path.get(0).equalsIgnoreCase("value")) {
            return new MapType(map.keyType(), within(map.valueType(), rest, type));
        }
        return with(outer instanceof StructType struct ? struct : new StructType(), path, type);
    }

    private static Map<String, Integer> places(StructType schema) {
        Map<String, Integer> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < schema.size(); i++) {
            places.putIfAbsent(schema.field(i).name(), i);
        }
        return places;
    }
}
