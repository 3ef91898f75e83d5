package dev.gyre.io.internal.chronicle;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.cast.NumberText;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ParseMode;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValueParser;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import net.openhft.chronicle.wire.BinaryWireCode;
import net.openhft.chronicle.wire.ReadMarshallable;
import net.openhft.chronicle.wire.ValueIn;
import net.openhft.chronicle.wire.WireIn;

/**
 * Reads one place in a schema from Chronicle's binary wire. Chronicle converts freely between types, so each value's own
 * type is looked at first, and one that does not fit is a {@link DataException}. For one thread.
 */
final class WireDecoder {
    private static final int FAMILY_MASK = 0xF0;
    private static final int FLOATS = 0x90;
    private static final int INTEGERS = 0xA0;

    /** How a whole number counts time in a timestamp's field. */
    enum TimestampUnit {
        MICROSECONDS(TimeUnit.MICROSECONDS),
        MILLISECONDS(TimeUnit.MILLISECONDS),
        NANOSECONDS(TimeUnit.NANOSECONDS),
        SECONDS(TimeUnit.SECONDS);

        private final TimeUnit unit;

        TimestampUnit(TimeUnit unit) {
            this.unit = unit;
        }
    }

    private final String name;
    private final DataType type;
    private final ValueKind kind;
    private final TimestampUnit timestampUnit;
    private final ValueParser parser;
    private final WireDecoder[] parts;
    private final RowWriter struct;
    private final ArrayWriter keys;
    private final ArrayWriter elements;
    private final SliceBuilder utf8;
    private final StringBuilder text = new StringBuilder();
    private final ReadMarshallable fields = this::readFields;

    WireDecoder(String name, DataType type, TimestampUnit timestampUnit, Settings settings) {
        this.name = name;
        this.type = type;
        this.timestampUnit = timestampUnit;
        kind = ValueKind.of(type);
        parser = new ValueParser(type, ValueFormats.ofCast(settings));
        List<DataType> types = Types.parts(type);
        parts = new WireDecoder[types.size()];
        Arrays.setAll(
                parts,
                i -> new WireDecoder(
                        type instanceof StructType of ? of.field(i).name() : name,
                        types.get(i),
                        timestampUnit,
                        settings));
        struct = new RowWriter(parts.length, settings.maxRowBytes());
        keys = new ArrayWriter(settings.maxRowBytes());
        elements = new ArrayWriter(settings.maxRowBytes());
        utf8 = new SliceBuilder(settings.maxRowBytes());
    }

    /** A document as a row, valid until the next call. A field that it lacks is null, but it must have one. */
    BinaryRow readDocument(WireIn in) {
        if (readFields(in) == 0 && parts.length > 0) {
            throw new DataException(
                    ParseMode.MALFORMED, "The document has none of the schema's fields. Check their names.");
        }
        return struct.row();
    }

    private int readFields(WireIn in) {
        struct.reset();
        int present = 0;
        for (int i = 0; i < parts.length; i++) {
            ValueIn value = in.read(parts[i].name);
            if (value.isPresent()) {
                parts[i].read(value, struct, i);
                present++;
            } else {
                struct.setNull(i);
            }
        }
        return present;
    }

    private void read(ValueIn in, FieldWriter out, int index) {
        if (in.isNull()) {
            out.setNull(index);
            return;
        }
        int code = in.wireIn().bytes().peekUnsignedByte();
        if (!readPresent(code, in, out, index)) {
            throw new DataException(
                    ParseMode.MALFORMED,
                    "The field %s holds a value that does not fit %s. Declare another type."
                            .formatted(name, type.sql()));
        }
    }

    private boolean readPresent(int code, ValueIn in, FieldWriter out, int index) {
        if ((code & FAMILY_MASK) == INTEGERS) {
            return storeWhole(in.int64(), out, index);
        }
        if ((code & FAMILY_MASK) == FLOATS) {
            return storeFloating(in.float64(), out, index);
        }
        if (code == BinaryWireCode.TRUE || code == BinaryWireCode.FALSE) {
            return kind == ValueKind.BOOLEAN && storeSlot(in.bool() ? 1 : 0, out, index);
        }
        if (code >= BinaryWireCode.STRING_0 || code == BinaryWireCode.STRING_ANY) {
            text.setLength(0);
            in.textTo(text);
            return parser.parse(utf8.clear().appendText(text).slice(), out, index);
        }
        switch (kind) {
            case BINARY -> out.setSlice(index, Slice.of(requireNonNull(in.bytes())));
            case STRUCT -> {
                in.marshallable(fields);
                out.setSlice(index, struct.slice());
            }
            case ARRAY, MAP -> out.setSlice(index, readSequence(in));
            default -> {
                return false;
            }
        }
        return true;
    }

    private Slice readSequence(ValueIn in) {
        keys.reset();
        elements.reset();
        in.sequence(this, WireDecoder::readItems);
        if (kind == ValueKind.ARRAY) {
            return elements.slice();
        }
        struct.reset().setSlice(0, keys.slice());
        struct.setSlice(1, elements.slice());
        return struct.slice();
    }

    private void readItems(ValueIn in) {
        while (in.hasNextSequenceItem()) {
            if (kind == ValueKind.MAP) {
                parts[0].read(in, keys, keys.size());
            }
            parts[parts.length - 1].read(in, elements, elements.size());
        }
    }

    private boolean storeWhole(long value, FieldWriter out, int index) {
        return switch (kind) {
            case TINYINT -> value == (byte) value && storeSlot(value, out, index);
            case SMALLINT -> value == (short) value && storeSlot(value, out, index);
            case INT, DATE, YEAR_MONTH_INTERVAL -> value == (int) value && storeSlot(value, out, index);
            case BIGINT, DAY_TIME_INTERVAL -> storeSlot(value, out, index);
            case TIMESTAMP, TIMESTAMP_NTZ -> {
                long micros = timestampUnit.unit.toMicros(value);
                yield micros != Long.MAX_VALUE && micros != Long.MIN_VALUE && storeSlot(micros, out, index);
            }
            case FLOAT, DOUBLE -> storeFloating((double) value, out, index);
            case DECIMAL -> parser.parse(NumberText.append(utf8.clear(), value).slice(), out, index);
            default -> false;
        };
    }

    /** Chronicle writes a number in whichever form is shortest, so a whole one may come as a float. */
    private boolean storeFloating(double value, FieldWriter out, int index) {
        return switch (kind) {
            case FLOAT -> storeSlot(Float.floatToIntBits((float) value), out, index);
            case DOUBLE -> storeSlot(Double.doubleToLongBits(value), out, index);
            case DECIMAL -> parser.parse(NumberText.append(utf8.clear(), value).slice(), out, index);
            default -> value == Math.rint(value) && Math.abs(value) <= 0x1p63 && storeWhole((long) value, out, index);
        };
    }

    private static boolean storeSlot(long slot, FieldWriter out, int index) {
        out.setLong(index, slot);
        return true;
    }
}
