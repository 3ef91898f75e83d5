package dev.gyre.operators.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.function.cast.NumberParser;
import dev.gyre.operators.internal.function.format.DatetimePattern;
import dev.gyre.operators.internal.function.interval.IntervalText;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.jspecify.annotations.Nullable;

/** Reads text as a value of one type, straight into a row. For one thread. */
public final class ValueParser {
    private static final long MAX_EPOCH_SECONDS = Long.MAX_VALUE / Micros.PER_SECOND;

    private final DataType type;
    private final ValueKind kind;
    private final Zone zone;
    private final @Nullable DatetimePattern pattern;
    private final NumberParser numbers = new NumberParser();
    private final Decimal decimal = new Decimal();

    public ValueParser(DataType type, ValueFormats formats) {
        this.type = type;
        kind = ValueKind.of(type);
        zone = formats.zone();
        String given = formats.pattern(kind);
        pattern = given == null ? null : DatetimePattern.forParsing(given);
    }

    /** Says whether the text is a value of the type. If not, it writes nothing. */
    public boolean parse(Slice text, FieldWriter out, int index) {
        return switch (kind) {
            case BOOLEAN -> numbers.parseBoolean(text) && slot(numbers.booleanValue() ? 1 : 0, out, index);
            case TINYINT -> whole(text, Byte.SIZE, out, index);
            case SMALLINT -> whole(text, Short.SIZE, out, index);
            case INT -> whole(text, Integer.SIZE, out, index);
            case BIGINT -> whole(text, Long.SIZE, out, index);
            case FLOAT ->
                numbers.parseFloat(text) && slot(Float.floatToRawIntBits((float) numbers.doubleValue()), out, index);
            case DOUBLE ->
                numbers.parseDouble(text) && slot(Double.doubleToRawLongBits(numbers.doubleValue()), out, index);
            case DECIMAL -> decimal(text, (DecimalType) type, out, index);
            case STRING, BINARY -> bytes(text, out, index);
            case DATE -> time(pattern == null ? TimeText.parseDate(text) : pattern.parseDate(text), out, index);
            case TIMESTAMP ->
                time(
                        pattern == null ? TimeText.parseTimestamp(text, zone) : pattern.parseTimestamp(text, zone),
                        out,
                        index);
            case TIMESTAMP_NTZ ->
                (pattern != null || !namesZone(text))
                        && time(
                                pattern == null
                                        ? TimeText.parseLocalTimestamp(text)
                                        : pattern.parseLocalTimestamp(text),
                                out,
                                index);
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> interval(text.toString(), out, index);
            case VOID, ARRAY, MAP, STRUCT -> false;
        };
    }

    /** Reads a whole number of seconds since 1970 as a timestamp. */
    public boolean parseEpochSeconds(Slice text, FieldWriter out, int index) {
        return numbers.parseLong(text, Long.SIZE)
                && numbers.longValue() <= MAX_EPOCH_SECONDS
                && numbers.longValue() >= -MAX_EPOCH_SECONDS
                && slot(numbers.longValue() * Micros.PER_SECOND, out, index);
    }

    /** Spark drops every comma from the text of a decimal. */
    public static Slice withoutCommas(Slice text, SliceBuilder out) {
        for (int i = 0; i < text.length(); i++) {
            if (text.byteAt(i) != ',') {
                out.appendByte(text.byteAt(i));
            }
        }
        return out.slice();
    }

    private boolean whole(Slice text, int bits, FieldWriter out, int index) {
        return numbers.parseLong(text, bits) && slot(numbers.longValue(), out, index);
    }

    private boolean decimal(Slice text, DecimalType target, FieldWriter out, int index) {
        if (numbers.parseDecimal(text, target, decimal) != NumberParser.Outcome.VALID) {
            return false;
        }
        return target.precision() <= Layout.MAX_LONG_DIGITS
                ? slot(decimal.low(), out, index)
                : bytes(decimal.toSlice(), out, index);
    }

    private boolean interval(String text, FieldWriter out, int index) {
        try {
            return slot(
                    type instanceof DayTimeIntervalType dayTime
                            ? IntervalText.parse(text, dayTime)
                            : IntervalText.parse(text, (YearMonthIntervalType) type),
                    out,
                    index);
        } catch (GyreException notAnInterval) {
            return false;
        }
    }

    /** A cast would ignore the zone, and so change what the time means. */
    private static boolean namesZone(Slice text) {
        boolean inTime = false;
        for (int i = 0; i < text.length(); i++) {
            byte next = text.byteAt(i);
            inTime |= next == ':';
            if (inTime && next != ':' && next != '.' && next != ' ' && !Digits.isDigit(next)) {
                return true;
            }
        }
        return false;
    }

    private static boolean time(long value, FieldWriter out, int index) {
        return value != TimeText.FAILED && slot(value, out, index);
    }

    private static boolean slot(long value, FieldWriter out, int index) {
        out.setLong(index, value);
        return true;
    }

    private static boolean bytes(Slice value, FieldWriter out, int index) {
        out.setSlice(index, value);
        return true;
    }
}
