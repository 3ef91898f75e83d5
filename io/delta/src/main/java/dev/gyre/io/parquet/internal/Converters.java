package dev.gyre.io.parquet.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.RowWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Builds the tree of converters through which the library writes one file's records straight into Gyre's rows. */
final class Converters {
    /** The part of a stored field that is read, and what takes its values. */
    record Bound(Type read, Converter converter) {}

    private final String location;
    private final ValueConverters values;
    private final Function<Type, @Nullable String> naming;
    private final int maxRowBytes;
    private final Target.Faults faults;

    /** The naming gives the column that a stored field belongs to. */
    Converters(
            String location,
            ValueConverters values,
            Function<Type, @Nullable String> naming,
            int maxRowBytes,
            Target.Faults faults) {
        this.location = location;
        this.values = values;
        this.naming = naming;
        this.maxRowBytes = maxRowBytes;
        this.faults = faults;
    }

    /** Fields are read in the struct's order, so that equal rows get equal bytes. One that is not stored is null. */
    Bound struct(GroupType stored, StructType wanted, RowWriter row, Runnable done) {
        List<Bound> fields = new ArrayList<>();
        Target[] targets = new Target[wanted.size()];
        List<Runnable> starts = new ArrayList<>();
        List<Runnable> ends = new ArrayList<>();
        for (int i = 0; i < targets.length; i++) {
            Target target = new Target(row, i, faults);
            targets[i] = target;
            Type field = find(stored, wanted.field(i).name());
            DataType type = wanted.field(i).dataType();
            if (field != null && field.isRepetition(Type.Repetition.REPEATED)) {
                if (!(type instanceof ArrayType array)) {
                    throw mismatch(field, type);
                }
                ArrayWriter elements = new ArrayWriter(maxRowBytes);
                fields.add(value(field, array.elementType(), new Target(elements, faults)));
                starts.add(elements::reset);
                ends.add(() -> target.setArray(elements));
            } else if (field != null) {
                fields.add(value(field, type, target));
            }
        }
        if (fields.isEmpty()) {
            // Only a stored column can tell whether this struct is null, and how many records there are.
            fields.add(ignored(stored.getType(0)));
        }
        Runnable start = () -> {
            row.reset();
            starts.forEach(Runnable::run);
        };
        Runnable end = () -> {
            ends.forEach(Runnable::run);
            for (Target target : targets) {
                target.end();
            }
            done.run();
        };
        return group(stored, fields, start, end);
    }

    /** The field of this name or, failing that, of this name in another case. */
    private @Nullable Type find(GroupType stored, String name) {
        List<Type> matches = stored.getFields().stream()
                .filter(field -> name.equalsIgnoreCase(naming.apply(field)))
                .toList();
        return matches.stream()
                .filter(field -> name.equals(naming.apply(field)))
                .findFirst()
                .orElse(matches.isEmpty() ? null : matches.get(0));
    }

    private Bound value(Type stored, DataType wanted, Target target) {
        if (stored instanceof GroupType group) {
            boolean list = ParquetTypes.isList(group);
            boolean map = ParquetTypes.isMap(group);
            if (list && wanted instanceof ArrayType type) {
                return list(group, type, target);
            } else if (map && wanted instanceof MapType type) {
                return map(group, type, target);
            } else if (!list && !map && wanted instanceof StructType type) {
                RowWriter struct = new RowWriter(type.size(), maxRowBytes);
                return struct(group, type, struct, () -> target.setSlice(struct.slice()));
            }
            throw mismatch(stored, wanted);
        }
        Converter converter = values.of(stored.asPrimitiveType(), wanted, target);
        if (converter == null) {
            throw mismatch(stored, wanted);
        }
        return new Bound(stored, converter);
    }

    private Bound list(GroupType stored, ArrayType wanted, Target target) {
        ArrayWriter elements = new ArrayWriter(maxRowBytes);
        Target element = new Target(elements, faults);
        Type repeated = stored.getType(0);
        Bound each = ParquetTypes.wrapsElement(stored)
                ? group(
                        repeated.asGroupType(),
                        List.of(value(repeated.asGroupType().getType(0), wanted.elementType(), element)),
                        () -> {},
                        element::end)
                : value(repeated, wanted.elementType(), element);
        return group(stored, List.of(each), elements::reset, () -> target.setArray(elements));
    }

    private Bound map(GroupType stored, MapType wanted, Target target) {
        ArrayWriter keys = new ArrayWriter(maxRowBytes);
        ArrayWriter mapped = new ArrayWriter(maxRowBytes);
        RowWriter both = new RowWriter(2, maxRowBytes);
        Target key = new Target(keys, faults);
        Target value = new Target(mapped, faults);
        Target allKeys = new Target(both, 0, faults);
        Target allValues = new Target(both, 1, faults);
        GroupType entry = stored.getType(0).asGroupType();
        List<Bound> halves = List.of(
                value(entry.getType(0), wanted.keyType(), key), value(entry.getType(1), wanted.valueType(), value));
        Runnable endEntry = () -> {
            key.end();
            value.end();
        };
        Runnable start = () -> {
            keys.reset();
            mapped.reset();
            both.reset();
        };
        Runnable end = () -> {
            allKeys.setArray(keys);
            allValues.setArray(mapped);
            target.setSlice(both.slice());
        };
        return group(stored, List.of(group(entry, halves, () -> {}, endEntry)), start, end);
    }

    private static Bound ignored(Type stored) {
        return stored instanceof GroupType group
                ? group(group, List.of(ignored(group.getType(0))), () -> {}, () -> {})
                : new Bound(stored, new Ignoring());
    }

    private static Bound group(GroupType stored, List<Bound> fields, Runnable start, Runnable end) {
        Converter[] converters = fields.stream().map(Bound::converter).toArray(Converter[]::new);
        GroupConverter converter = new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return converters[index];
            }

            @Override
            public void start() {
                start.run();
            }

            @Override
            public void end() {
                end.run();
            }
        };
        return new Bound(stored.withNewFields(fields.stream().map(Bound::read).toList()), converter);
    }

    private BadRecordException mismatch(Type stored, DataType wanted) {
        return new BadRecordException(
                "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
                "%s holds %s as %s, which cannot be read as %s. Declare the file's type, and cast it."
                        .formatted(
                                location,
                                stored.getName(),
                                ParquetTypes.fieldType(stored).sql(),
                                wanted.sql()),
                location,
                new byte[0]);
    }

    private static final class Ignoring extends PrimitiveConverter {
        @Override
        public void addBinary(Binary value) {}

        @Override
        public void addBoolean(boolean value) {}

        @Override
        public void addDouble(double value) {}

        @Override
        public void addFloat(float value) {}

        @Override
        public void addInt(int value) {}

        @Override
        public void addLong(long value) {}
    }
}
