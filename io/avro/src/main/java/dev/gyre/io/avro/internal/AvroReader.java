package dev.gyre.io.avro.internal;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.function.core.MapBuilder;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decodes values that were written with one schema as values of another, by Avro's rules: fields are matched by name or
 * alias, a missing one takes its default, and numbers widen. For one thread.
 */
public final class AvroReader {
    private final Settings settings;
    private final Decoder root;
    private final Value result;

    /** Leaves a value in the holder that is valid until this decoder is next used. */
    private interface Decoder {
        void read(AvroInput in, Value out);
    }

    public AvroReader(Schema written, Schema wanted, Settings settings) {
        this.settings = settings;
        // Refuses a schema that contains itself, also in a field that is skipped.
        AvroTypes.toSql(written);
        result = new Value(AvroTypes.toSql(wanted));
        root = decoder(written, wanted);
    }

    public DataType type() {
        return result.type();
    }

    /** The next value, valid until the next call and while the input's bytes last. It may throw a {@link DataException}. */
    public Value read(AvroInput in) {
        root.read(in, result);
        return result;
    }

    private Decoder decoder(Schema written, Schema wanted) {
        if (written.isUnion()) {
            Decoder[] branches = written.getTypes().stream()
                    .map(branch -> branch(branch, wanted))
                    .toArray(Decoder[]::new);
            return (in, out) -> branches[in.readIndex(branches.length)].read(in, out);
        }
        Schema target = target(written, wanted);
        if (target == null) {
            throw AvroTypes.incompatible(
                    "An Avro %s cannot be read as %s.".formatted(written.getName(), wanted.getName()));
        }
        if (!wanted.isUnion() || target.getType() == Schema.Type.NULL) {
            return plain(written, target);
        }
        List<Schema> members = AvroTypes.members(wanted);
        Schema widest = AvroTypes.widest(members);
        return widest != null
                ? plain(written, widest)
                : member(plain(written, target), members, members.indexOf(target));
    }

    /** A branch that cannot be read is an error only in a value that takes it. */
    private Decoder branch(Schema written, Schema wanted) {
        return target(written, wanted) != null
                ? decoder(written, wanted)
                : (in, out) -> {
                    throw AvroInput.malformed(
                            "a %s cannot be read as %s".formatted(written.getName(), wanted.getName()));
                };
    }

    private static @Nullable Schema target(Schema written, Schema wanted) {
        return (wanted.isUnion() ? wanted.getTypes() : List.of(wanted))
                .stream()
                        .filter(choice ->
                                choice.getType() == written.getType() || widens(written.getType(), choice.getType()))
                        .min(Comparator.comparing((Schema choice) -> choice.getType() != written.getType())
                                .thenComparing(choice -> !choice.getFullName().equals(written.getFullName())))
                        .orElse(null);
    }

    private static boolean widens(Schema.Type from, Schema.Type to) {
        return switch (to) {
            case LONG -> from == Schema.Type.INT;
            case FLOAT -> from == Schema.Type.INT || from == Schema.Type.LONG;
            case DOUBLE -> from == Schema.Type.FLOAT || widens(from, Schema.Type.FLOAT);
            case STRING -> from == Schema.Type.BYTES;
            case BYTES -> from == Schema.Type.STRING;
            default -> false;
        };
    }

    private Decoder plain(Schema written, Schema wanted) {
        Schema.Type from = written.getType();
        return switch (wanted.getType()) {
            case NULL -> (in, out) -> out.setNull();
            case BOOLEAN -> (in, out) -> out.setBoolean(in.readBoolean());
            case INT -> (in, out) -> out.setLong(in.readInt());
            case LONG ->
                AvroTypes.inMillis(written.getLogicalType() == null ? wanted : written)
                                && wanted.getLogicalType() != null
                        ? (in, out) -> out.setLong(micros(in.readLong()))
                        : (in, out) -> out.setLong(in.readLong());
            case FLOAT ->
                from == Schema.Type.FLOAT
                        ? (in, out) -> out.setFloat(in.readFloat())
                        : (in, out) -> out.setFloat((float) in.readLong());
            case DOUBLE ->
                from == Schema.Type.DOUBLE
                        ? (in, out) -> out.setDouble(in.readDouble())
                        : (in, out) ->
                                out.setDouble(from == Schema.Type.FLOAT ? in.readFloat() : (double) in.readLong());
            case STRING, BYTES, FIXED -> bytes(written, wanted);
            case ENUM -> symbol(written, wanted);
            case ARRAY -> array(written, wanted);
            case MAP -> map(written, wanted);
            case RECORD -> record(written, wanted);
            case UNION -> throw new IllegalArgumentException("A union cannot hold a union.");
        };
    }

    private static long micros(long millis) {
        if (millis > Long.MAX_VALUE / 1000 || millis < Long.MIN_VALUE / 1000) {
            throw AvroInput.malformed("a timestamp is out of range");
        }
        return millis * 1000;
    }

    private static Decoder bytes(Schema written, Schema wanted) {
        int size = written.getType() == Schema.Type.FIXED ? written.getFixedSize() : -1;
        if (!(AvroTypes.toSql(wanted) instanceof DecimalType type)) {
            return (in, out) -> out.setSlice(size < 0 ? in.readBytes() : in.readFixed(size));
        }
        int scale = AvroTypes.toSql(written) instanceof DecimalType own ? own.scale() : type.scale();
        Decimal number = new Decimal();
        return (in, out) -> {
            if (!unscaled(size < 0 ? in.readBytes() : in.readFixed(size), scale, number)
                    .roundTo(type)) {
                throw AvroInput.malformed("a number does not fit " + type.sql());
            }
            number.storeIn(out);
        };
    }

    /** Two's complement, highest byte first. */
    private static Decimal unscaled(Slice bytes, int scale, Decimal number) {
        long high = bytes.length() > 0 && bytes.byteAt(0) < 0 ? -1 : 0;
        long low = high;
        for (int i = 0; i < bytes.length(); i++) {
            if (high << Byte.SIZE >> Byte.SIZE != high) {
                throw AvroInput.malformed("a decimal has more than 38 digits");
            }
            high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
            low = (low << Byte.SIZE) | (bytes.byteAt(i) & 0xFF);
        }
        return number.set(high, low, scale);
    }

    private static Decoder symbol(Schema written, Schema wanted) {
        List<Optional<Slice>> symbols = written.getEnumSymbols().stream()
                .map(symbol -> Optional.ofNullable(wanted.hasEnumSymbol(symbol) ? symbol : wanted.getEnumDefault())
                        .map(Slice::of))
                .toList();
        return (in, out) -> out.setSlice(symbols.get(in.readIndex(symbols.size()))
                .orElseThrow(() -> AvroInput.malformed("an enum has a symbol that the reading schema lacks")));
    }

    private Decoder array(Schema written, Schema wanted) {
        Decoder elements = decoder(written.getElementType(), wanted.getElementType());
        Value element = new Value(AvroTypes.toSql(wanted.getElementType()));
        ArrayWriter array = new ArrayWriter(settings.maxRowBytes());
        return (in, out) -> {
            array.reset();
            for (long left = in.readBlockCount(); left > 0; left = left > 1 ? left - 1 : in.readBlockCount()) {
                elements.read(in, element);
                element.appendTo(array);
            }
            out.setSlice(array.slice());
        };
    }

    private Decoder map(Schema written, Schema wanted) {
        Decoder values = decoder(written.getValueType(), wanted.getValueType());
        Value key = new Value(DataType.STRING);
        Value value = new Value(AvroTypes.toSql(wanted.getValueType()));
        MapBuilder map = new MapBuilder(new MapType(DataType.STRING, value.type()), settings);
        return (in, out) -> {
            map.reset();
            for (long left = in.readBlockCount(); left > 0; left = left > 1 ? left - 1 : in.readBlockCount()) {
                key.setSlice(in.readBytes());
                values.read(in, value);
                map.put(key, value);
            }
            out.setSlice(map.slice());
        };
    }

    private Decoder record(Schema written, Schema wanted) {
        Value[] fields = wanted.getFields().stream()
                .map(field -> new Value(AvroTypes.toSql(field.schema())))
                .toArray(Value[]::new);
        Map<String, Schema.Field> byName = new HashMap<>();
        wanted.getFields().forEach(field -> field.aliases().forEach(alias -> byName.put(alias, field)));
        wanted.getFields().forEach(field -> byName.put(field.name(), field));
        BitSet found = new BitSet();
        Decoder[] decoders = new Decoder[written.getFields().size()];
        Value[] holders = new Value[decoders.length];
        for (Schema.Field field : written.getFields()) {
            Schema.Field match = byName.get(field.name());
            decoders[field.pos()] = decoder(field.schema(), (match == null ? field : match).schema());
            holders[field.pos()] = match == null ? new Value(AvroTypes.toSql(field.schema())) : fields[match.pos()];
            if (match != null) {
                found.set(match.pos());
            }
        }
        wanted.getFields().stream()
                .filter(field -> !found.get(field.pos()))
                .forEach(field -> readDefault(field, fields[field.pos()]));
        RowWriter row = new RowWriter(fields.length, settings.maxRowBytes());
        return (in, out) -> {
            for (int i = 0; i < decoders.length; i++) {
                decoders[i].read(in, holders[i]);
            }
            row.reset();
            for (int i = 0; i < fields.length; i++) {
                fields[i].write(row, i);
            }
            out.setSlice(row.slice());
        };
    }

    private void readDefault(Schema.Field field, Value into) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            new GenericDatumWriter<>(field.schema()).write(GenericData.get().getDefaultValue(field), encoder);
        } catch (IOException | RuntimeException e) {
            throw AvroTypes.incompatible(
                    "The data has no field %s, and the schema gives it no valid default.".formatted(field.name()));
        }
        decoder(field.schema(), field.schema()).read(new AvroInput().wrap(Slice.of(bytes.toByteArray())), into);
    }

    /** A union of unlike types is a struct in which one field is set. */
    private Decoder member(Decoder decoder, List<Schema> members, int index) {
        Value value = new Value(AvroTypes.toSql(members.get(index)));
        RowWriter row = new RowWriter(members.size(), settings.maxRowBytes());
        return (in, out) -> {
            decoder.read(in, value);
            row.reset();
            for (int i = 0; i < members.size(); i++) {
                if (i == index) {
                    value.write(row, i);
                } else {
                    row.setNull(i);
                }
            }
            out.setSlice(row.slice());
        };
    }
}
