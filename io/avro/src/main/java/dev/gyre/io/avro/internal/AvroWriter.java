package dev.gyre.io.avro.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.core.MapView;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Encodes values of a SQL type with an Avro schema, whose fields it matches by name. For one thread. */
public final class AvroWriter {
    private final Encoder root;

    private interface Encoder {
        void write(Value value, SliceBuilder out);
    }

    public AvroWriter(DataType type, Schema schema) {
        // Refuses a schema that contains itself.
        AvroTypes.toSql(schema);
        root = encoder(type, schema, "The value");
    }

    /** Appends a value. It throws a {@link DataException} for one that the schema cannot hold. */
    public void write(Value value, SliceBuilder out) {
        root.write(value, out);
    }

    public static void writeLong(long value, SliceBuilder out) {
        long zigzag = (value << 1) ^ (value >> (Long.SIZE - 1));
        for (; (zigzag & ~0x7FL) != 0; zigzag >>>= 7) {
            out.appendByte((int) (zigzag | 0x80));
        }
        out.appendByte((int) zigzag);
    }

    public static void writeBytes(Slice bytes, SliceBuilder out) {
        writeLong(bytes.length(), out);
        out.append(bytes);
    }

    private static Encoder encoder(DataType type, Schema schema, String name) {
        Encoder present = type == DataType.VOID
                ? (value, out) -> {}
                : schema.isUnion() ? union(type, schema, name) : plain(type, schema, name);
        Integer nullBranch = schema.isUnion() ? schema.getIndexNamed("null") : null;
        boolean nullable = schema.isNullable();
        return (value, out) -> {
            if (!value.isNull()) {
                present.write(value, out);
            } else if (nullBranch != null) {
                writeLong(nullBranch, out);
            } else if (!nullable) {
                throw new DataException(
                        "AVRO_CANNOT_WRITE_NULL_FIELD",
                        name + " is null, which its Avro schema does not allow. Make that a union with null.");
            }
        };
    }

    private static Encoder union(DataType type, Schema union, String name) {
        List<Schema> members = AvroTypes.members(union);
        if (AvroTypes.widest(members) != null) {
            Schema member = members.stream()
                    .filter(choice ->
                            members.size() == 1 || AvroTypes.toSql(choice).equals(type))
                    .findFirst()
                    .orElseThrow(() -> mismatch(type, union, name));
            return branch(type, union, member, name);
        }
        if (!(type instanceof StructType struct) || struct.size() != members.size()) {
            throw mismatch(type, union, name);
        }
        Encoder[] branches = IntStream.range(0, members.size())
                .mapToObj(i -> branch(struct.field(i).dataType(), union, members.get(i), name))
                .toArray(Encoder[]::new);
        Value[] holders = struct.fields().stream()
                .map(field -> new Value(field.dataType()))
                .toArray(Value[]::new);
        BinaryRow row = new BinaryRow(struct.size());
        return (value, out) -> {
            row.wrap(value.getSlice());
            for (int i = 0; i < branches.length; i++) {
                if (!row.isNull(i)) {
                    branches[i].write(holders[i].read(row, i), out);
                    return;
                }
            }
            throw new DataException(
                    "AVRO_CANNOT_WRITE_NULL_FIELD", name + " stands for a union, but none of its members is set.");
        };
    }

    private static Encoder branch(DataType type, Schema union, Schema member, String name) {
        int index = union.getTypes().indexOf(member);
        Encoder encoder = type == DataType.VOID ? (value, out) -> {} : plain(type, member, name);
        return (value, out) -> {
            writeLong(index, out);
            encoder.write(value, out);
        };
    }

    private static Encoder plain(DataType type, Schema schema, String name) {
        if (type instanceof StructType struct && schema.getType() == Schema.Type.RECORD) {
            return record(struct, schema);
        }
        if (type instanceof ArrayType array && schema.getType() == Schema.Type.ARRAY) {
            return array(array, schema, name);
        }
        if (type instanceof MapType map && map.keyType() == DataType.STRING && schema.getType() == Schema.Type.MAP) {
            return map(map, schema, name);
        }
        if (!holds(schema, type)) {
            throw mismatch(type, schema, name);
        }
        if (type instanceof DecimalType) {
            return decimal(schema);
        }
        return switch (schema.getType()) {
            case BOOLEAN -> (value, out) -> out.appendByte(value.getBoolean() ? 1 : 0);
            case INT, LONG -> {
                long unit = AvroTypes.inMillis(schema) && type != DataType.BIGINT ? 1000 : 1;
                yield (value, out) -> writeLong(Math.floorDiv(value.getLong(), unit), out);
            }
            case FLOAT -> (value, out) -> out.appendLong(value.getLong()).truncate(out.length() - Float.BYTES);
            case DOUBLE -> (value, out) -> out.appendLong(value.getLong());
            case STRING, BYTES -> (value, out) -> writeBytes(value.getSlice(), out);
            case FIXED -> fixed(schema.getFixedSize(), name);
            case ENUM -> symbol(schema, name);
            default -> throw mismatch(type, schema, name);
        };
    }

    /** Whether the schema is of the type, or the plain number that the type is kept in, or the other way round. */
    private static boolean holds(Schema schema, DataType type) {
        DataType own = AvroTypes.toSql(schema);
        if (own.equals(type) || type instanceof DecimalType) {
            return own.equals(type);
        }
        if (schema.getType() == Schema.Type.INT) {
            return type == DataType.INT
                    || (own == DataType.INT
                            && (type == DataType.TINYINT
                                    || type == DataType.SMALLINT
                                    || Layout.of(type) == Layout.INT));
        }
        return schema.getType() == Schema.Type.LONG
                && (type == DataType.BIGINT || (own == DataType.BIGINT && Layout.of(type) == Layout.LONG));
    }

    private static Encoder fixed(int size, String name) {
        return (value, out) -> {
            if (value.getSlice().length() != size) {
                throw DataException.about(
                        "AVRO_CANNOT_WRITE_VALUE",
                        name + " has {} bytes, but its Avro schema fixes " + size + ".",
                        value.getSlice().length());
            }
            out.append(value.getSlice());
        };
    }

    private static Encoder symbol(Schema schema, String name) {
        Slice[] symbols = schema.getEnumSymbols().stream().map(Slice::of).toArray(Slice[]::new);
        return (value, out) -> {
            for (int i = 0; i < symbols.length; i++) {
                if (symbols[i].sameBytes(value.getSlice())) {
                    writeLong(i, out);
                    return;
                }
            }
            throw DataException.about(
                    "AVRO_CANNOT_WRITE_VALUE",
                    name + " is {}, which is no symbol of the enum " + schema.getName() + ".",
                    value);
        };
    }

    /** Two's complement, highest byte first, in the fixed size or else in as few bytes as hold it. */
    private static Encoder decimal(Schema schema) {
        int fixedSize = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : 0;
        Decimal number = new Decimal();
        return (value, out) -> {
            long high = number.set(value).high();
            long low = number.low();
            long sign = high >> (Long.SIZE - 1);
            int bits = high != sign
                    ? 2 * Long.SIZE - Long.numberOfLeadingZeros(high ^ sign)
                    : Long.SIZE - Long.numberOfLeadingZeros(low ^ sign);
            int size = fixedSize > 0 ? fixedSize : bits / Byte.SIZE + 1;
            if (fixedSize == 0) {
                writeLong(size, out);
            }
            for (int i = size - 1; i >= 0; i--) {
                long word = i < Long.BYTES ? low : i < 2 * Long.BYTES ? high : sign;
                out.appendByte((int) (word >>> (Byte.SIZE * (i % Long.BYTES))));
            }
        };
    }

    private static Encoder array(ArrayType type, Schema schema, String name) {
        Encoder elements = encoder(type.elementType(), schema.getElementType(), name + "'s element");
        Value element = new Value(type.elementType());
        BinaryRow array = new BinaryRow(0);
        return (value, out) -> {
            if (array.wrapArray(value.getSlice()).size() > 0) {
                writeLong(array.size(), out);
            }
            for (int i = 0; i < array.size(); i++) {
                elements.write(element.read(array, i), out);
            }
            writeLong(0, out);
        };
    }

    private static Encoder map(MapType type, Schema schema, String name) {
        Encoder values = encoder(type.valueType(), schema.getValueType(), name + "'s entry");
        Value entry = new Value(type.valueType());
        Slice key = new Slice();
        MapView map = new MapView();
        return (value, out) -> {
            if (map.wrap(value.getSlice()).size() > 0) {
                writeLong(map.size(), out);
            }
            for (int i = 0; i < map.size(); i++) {
                writeBytes(map.keys().getSlice(i, key), out);
                values.write(entry.read(map.values(), i), out);
            }
            writeLong(0, out);
        };
    }

    private static Encoder record(StructType type, Schema schema) {
        int[] columns = columns(type, schema);
        Value[] holders = Arrays.stream(columns)
                .mapToObj(column -> new Value(
                        column < 0 ? DataType.VOID : type.field(column).dataType()))
                .toArray(Value[]::new);
        Encoder[] encoders = schema.getFields().stream()
                .map(field -> encoder(holders[field.pos()].type(), field.schema(), "The field " + field.name()))
                .toArray(Encoder[]::new);
        BinaryRow row = new BinaryRow(type.size());
        return (value, out) -> {
            row.wrap(value.getSlice());
            for (int i = 0; i < encoders.length; i++) {
                encoders[i].write(columns[i] < 0 ? holders[i] : holders[i].read(row, columns[i]), out);
            }
        };
    }

    /** For each field of the record its place in the struct, or -1 for one that is left null. */
    private static int[] columns(StructType type, Schema schema) {
        Map<String, Schema.Field> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        schema.getFields().forEach(field -> anyCase.put(field.name(), field));
        int[] columns = new int[schema.getFields().size()];
        Arrays.fill(columns, -1);
        for (int column = 0; column < type.size(); column++) {
            String name = type.field(column).name();
            Schema.Field field = schema.getField(name) != null ? schema.getField(name) : anyCase.get(name);
            if (field == null || columns[field.pos()] >= 0) {
                throw AvroTypes.incompatible(
                        "The Avro record %s has no field for %s.".formatted(schema.getName(), name));
            }
            columns[field.pos()] = column;
        }
        for (Schema.Field field : schema.getFields()) {
            if (columns[field.pos()] < 0 && !field.schema().isNullable()) {
                throw AvroTypes.incompatible("The Avro record %s needs a field %s, which %s lacks."
                        .formatted(schema.getName(), field.name(), type.sql()));
            }
        }
        return columns;
    }

    private static GyreException mismatch(DataType type, Schema schema, String name) {
        return AvroTypes.incompatible("%s is %s, which the Avro type %s cannot hold. Cast it, or change the schema."
                .formatted(name, type.sql(), schema));
    }
}
