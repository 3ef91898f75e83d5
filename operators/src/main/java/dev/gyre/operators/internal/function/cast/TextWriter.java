package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.interval.IntervalText;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;

/** Writes values of one type as {@code CAST(x AS STRING)} does. For one thread; it allocates nothing. */
public final class TextWriter {
    private final DataType type;
    private final Zone zone;
    private final TextWriter[] parts;
    private final Value element;
    private final Decimal decimal = new Decimal();
    private final BinaryRow fields;
    private final BinaryRow keys = new BinaryRow(0);
    private final BinaryRow values = new BinaryRow(0);
    private final Slice view = new Slice();

    public TextWriter(DataType type, Zone zone) {
        this.type = type;
        this.zone = zone;
        parts = Types.parts(type).stream()
                .map(part -> new TextWriter(part, zone))
                .toArray(TextWriter[]::new);
        element = new Value(type);
        fields = new BinaryRow(parts.length);
    }

    /** Appends a field of a row or an element of an array. */
    public SliceBuilder append(BinaryRow row, int index, SliceBuilder out) {
        return append(element.read(row, index), out);
    }

    /** A null is written as {@code null}. */
    public SliceBuilder append(Value value, SliceBuilder out) {
        if (value.isNull()) {
            return out.appendText("null");
        }
        if (type instanceof AtomicType atomic) {
            return switch (atomic) {
                case VOID, BOOLEAN -> out.appendText(value.getBoolean() ? "true" : "false");
                case TINYINT, SMALLINT, INT, BIGINT -> NumberText.append(out, value.getLong());
                case FLOAT -> NumberText.append(out, value.getFloat());
                case DOUBLE -> NumberText.append(out, value.getDouble());
                case STRING, BINARY -> out.append(value.getSlice());
                case DATE -> TimeText.appendDate(out, value.getInt());
                case TIMESTAMP -> TimeText.appendTimestamp(out, value.getLong(), zone);
                case TIMESTAMP_NTZ -> TimeText.appendTimestamp(out, value.getLong(), Zone.UTC);
            };
        }
        if (type instanceof DecimalType) {
            return decimal.set(value).appendTo(out);
        }
        if (type instanceof DayTimeIntervalType dayTime) {
            return IntervalText.append(out, value.getLong(), dayTime);
        }
        if (type instanceof YearMonthIntervalType yearMonth) {
            return IntervalText.append(out, value.getInt(), yearMonth);
        }
        return type instanceof MapType ? appendMap(value.getSlice(), out) : appendList(value.getSlice(), out);
    }

    private SliceBuilder appendList(Slice value, SliceBuilder out) {
        boolean array = type instanceof ArrayType;
        BinaryRow items = array ? fields.wrapArray(value) : fields.wrap(value);
        out.appendByte(array ? '[' : '{');
        for (int i = 0; i < items.size(); i++) {
            parts[array ? 0 : i].append(items, i, out.appendText(i == 0 ? "" : ", "));
        }
        return out.appendByte(array ? ']' : '}');
    }

    private SliceBuilder appendMap(Slice value, SliceBuilder out) {
        keys.wrapArray(fields.wrap(value).getSlice(0, view));
        values.wrapArray(fields.getSlice(1, view));
        out.appendByte('{');
        for (int i = 0; i < keys.size(); i++) {
            parts[0].append(keys, i, out.appendText(i == 0 ? "" : ", "));
            parts[1].append(values, i, out.appendText(" -> "));
        }
        return out.appendByte('}');
    }
}
