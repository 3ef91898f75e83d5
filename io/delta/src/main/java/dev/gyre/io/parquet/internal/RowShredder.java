package dev.gyre.io.parquet.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Hands the values of Gyre's rows to the library's column writers, in the shapes of {@link ParquetTypes}. */
final class RowShredder extends WriteSupport<BinaryRow> {
    /** Writes a field or element that is not null. */
    private interface ValueWriter {
        void write(RecordConsumer out, BinaryRow row, int index);
    }

    private final WriteContext context;
    private final BiConsumer<RecordConsumer, BinaryRow> columns;
    private @Nullable RecordConsumer consumer;

    RowShredder(StructType schema) {
        context = new WriteContext(
                ParquetTypes.message(schema),
                Map.of(ParquetFile.SPARK_SCHEMA, SchemaJson.of(schema).toString()));
        columns = fields(schema);
    }

    @Override
    public WriteContext init(ParquetConfiguration configuration) {
        return context;
    }

    @Override
    @SuppressWarnings("deprecation") // The library still declares it abstract.
    public WriteContext init(Configuration configuration) {
        return context;
    }

    @Override
    public void prepareForWrite(RecordConsumer newConsumer) {
        consumer = newConsumer;
    }

    @Override
    public void write(BinaryRow row) {
        RecordConsumer out = requireNonNull(consumer);
        out.startMessage();
        columns.accept(out, row);
        out.endMessage();
    }

    private static BiConsumer<RecordConsumer, BinaryRow> fields(StructType struct) {
        String[] names = struct.fieldNames().toArray(String[]::new);
        ValueWriter[] writers =
                struct.fields().stream().map(field -> writer(field.dataType())).toArray(ValueWriter[]::new);
        return (out, row) -> {
            for (int i = 0; i < writers.length; i++) {
                field(out, names[i], i, writers[i], row, i);
            }
        };
    }

    private static void field(
            RecordConsumer out, String name, int position, ValueWriter writer, BinaryRow row, int index) {
        if (!row.isNull(index)) {
            out.startField(name, position);
            writer.write(out, row, index);
            out.endField(name, position);
        }
    }

    private static ValueWriter writer(DataType type) {
        if (type instanceof StructType struct) {
            return struct(struct);
        } else if (type instanceof ArrayType array) {
            return array(array);
        } else if (type instanceof MapType map) {
            return map(map);
        } else if (type instanceof DecimalType decimal && decimal.precision() > Layout.MAX_LONG_DIGITS) {
            return longDecimal(decimal);
        } else if (type instanceof DecimalType decimal && decimal.precision() <= ParquetTypes.MAX_INT_DIGITS) {
            return writer(DataType.INT);
        }
        return switch (Layout.of(type)) {
            case BOOLEAN -> (out, row, index) -> out.addBoolean(row.getBoolean(index));
            case BYTE, SHORT, INT -> (out, row, index) -> out.addInteger(row.getInt(index));
            case LONG -> (out, row, index) -> out.addLong(row.getLong(index));
            case FLOAT -> (out, row, index) -> out.addFloat(row.getFloat(index));
            case DOUBLE -> (out, row, index) -> out.addDouble(row.getDouble(index));
            case SLICE -> bytes();
        };
    }

    private static ValueWriter bytes() {
        Slice view = new Slice();
        return (out, row, index) -> {
            Slice value = row.getSlice(index, view);
            byte[] array = value.buffer().byteArray();
            out.addBinary(
                    array == null
                            ? Binary.fromConstantByteArray(value.toBytes())
                            : Binary.fromReusedByteArray(
                                    array, value.buffer().wrapAdjustment() + value.offset(), value.length()));
        };
    }

    private static ValueWriter longDecimal(DecimalType type) {
        Slice view = new Slice();
        byte[] bigEndian = new byte[ParquetTypes.decimalBytes(type.precision())];
        return (out, row, index) -> {
            Slice littleEndian = row.getSlice(index, view);
            for (int i = 0; i < bigEndian.length; i++) {
                bigEndian[bigEndian.length - 1 - i] = littleEndian.byteAt(i);
            }
            out.addBinary(Binary.fromReusedByteArray(bigEndian));
        };
    }

    private static ValueWriter struct(StructType type) {
        Slice view = new Slice();
        BinaryRow struct = new BinaryRow(type.size());
        BiConsumer<RecordConsumer, BinaryRow> fields = fields(type);
        return (out, row, index) -> {
            out.startGroup();
            fields.accept(out, struct.wrap(row.getSlice(index, view)));
            out.endGroup();
        };
    }

    private static ValueWriter array(ArrayType type) {
        Slice view = new Slice();
        BinaryRow elements = new BinaryRow(0);
        ValueWriter element = writer(type.elementType());
        ValueWriter entry = (out, array, i) -> field(out, "element", 0, element, array, i);
        return (out, row, index) -> repeat(out, "list", entry, elements.wrapArray(row.getSlice(index, view)));
    }

    private static ValueWriter map(MapType type) {
        Slice view = new Slice();
        BinaryRow halves = new BinaryRow(2);
        BinaryRow keys = new BinaryRow(0);
        BinaryRow values = new BinaryRow(0);
        ValueWriter key = writer(type.keyType());
        ValueWriter value = writer(type.valueType());
        ValueWriter entry = (out, array, i) -> {
            field(out, "key", 0, key, array, i);
            field(out, "value", 1, value, values, i);
        };
        return (out, row, index) -> {
            halves.wrap(row.getSlice(index, view));
            values.wrapArray(halves.getSlice(1, view));
            repeat(out, "key_value", entry, keys.wrapArray(halves.getSlice(0, view)));
        };
    }

    private static void repeat(RecordConsumer out, String name, ValueWriter entry, BinaryRow elements) {
        out.startGroup();
        if (elements.size() > 0) {
            out.startField(name, 0);
            for (int i = 0; i < elements.size(); i++) {
                out.startGroup();
                entry.write(out, elements, i);
                out.endGroup();
            }
            out.endField(name, 0);
        }
        out.endGroup();
    }
}
