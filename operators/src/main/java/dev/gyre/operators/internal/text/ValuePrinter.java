package dev.gyre.operators.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.function.cast.NumberText;
import dev.gyre.operators.internal.function.format.DatetimePattern;
import dev.gyre.operators.internal.function.interval.IntervalText;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.jspecify.annotations.Nullable;

/** Writes the values of one type that is not nested as JSON and CSV spell them, without any quoting. For one thread. */
public final class ValuePrinter {
    /** Java, and so Spark, writes a decimal with an exponent if its first digit comes later than this after the point. */
    private static final int MAX_PLAIN_PLACE = 6;

    private final DataType type;
    private final ValueKind kind;
    private final Zone zone;
    private final @Nullable DatetimePattern pattern;
    private final Decimal decimal = new Decimal();
    private final Slice bytes = new Slice();

    public ValuePrinter(DataType type, ValueFormats formats) {
        this.type = type;
        kind = ValueKind.of(type);
        zone = kind == ValueKind.TIMESTAMP_NTZ ? Zone.UTC : formats.zone();
        String given = formats.pattern(kind);
        pattern = given == null ? null : DatetimePattern.forFormatting(given);
    }

    /** Appends a field that is not null. */
    public SliceBuilder append(BinaryRow row, int index, SliceBuilder out) {
        long slot = row.getLong(index);
        return switch (kind) {
            case BOOLEAN -> out.appendText(slot != 0 ? "true" : "false");
            case TINYINT, SMALLINT, INT, BIGINT -> NumberText.append(out, slot);
            case FLOAT -> NumberText.append(out, row.getFloat(index));
            case DOUBLE -> NumberText.append(out, row.getDouble(index));
            case DECIMAL -> appendDecimal(row, index, (DecimalType) type, out);
            case STRING, BINARY -> out.append(row.getSlice(index, bytes));
            case DATE -> pattern == null ? TimeText.appendDate(out, (int) slot) : pattern.appendDate(out, (int) slot);
            case TIMESTAMP, TIMESTAMP_NTZ ->
                pattern == null ? TimeText.appendTimestamp(out, slot, zone) : pattern.appendTimestamp(out, slot, zone);
            case DAY_TIME_INTERVAL -> IntervalText.append(out, slot, (DayTimeIntervalType) type);
            case YEAR_MONTH_INTERVAL -> IntervalText.append(out, (int) slot, (YearMonthIntervalType) type);
            case VOID, ARRAY, MAP, STRUCT -> throw new IllegalStateException(type.sql() + " has no single value.");
        };
    }

    private SliceBuilder appendDecimal(BinaryRow row, int index, DecimalType of, SliceBuilder out) {
        if (of.precision() <= Layout.MAX_LONG_DIGITS) {
            decimal.set(row.getLong(index), of.scale());
        } else {
            decimal.set(row.getSlice(index, bytes), of.scale());
        }
        boolean tiny = of.scale() > MAX_PLAIN_PLACE && decimal.fits(of.scale() - MAX_PLAIN_PLACE);
        if (!tiny) {
            return decimal.appendTo(out);
        }
        int exponent = -of.scale();
        for (int digits = 1; !decimal.fits(digits); digits++) {
            exponent++;
        }
        return NumberText.append(decimal.movePointRight(-exponent).appendTo(out).appendByte('E'), exponent);
    }
}
