package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.function.interval.IntervalText;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;

/** Reads text as one type that is not nested, as {@code CAST} does. For one thread; only intervals allocate. */
public final class TextReader {
    private static final String MALFORMED = "CAST_INVALID_INPUT";

    private final DataType type;
    private final Zone zone;
    private final NumberParser numbers = new NumberParser();
    private final Decimal decimal = new Decimal();
    private String condition = MALFORMED;

    public TextReader(DataType type, Zone zone) {
        this.type = type;
        this.zone = zone;
    }

    /** Says whether the text is valid and, if so, leaves its value in the holder until this reader's next use. */
    public boolean read(Slice text, Value into) {
        if (type instanceof AtomicType atomic) {
            return switch (atomic) {
                case BOOLEAN -> numbers.parseBoolean(text) && set(into, numbers.booleanValue() ? 1 : 0);
                case TINYINT -> numbers.parseLong(text, Byte.SIZE) && set(into, numbers.longValue());
                case SMALLINT -> numbers.parseLong(text, Short.SIZE) && set(into, numbers.longValue());
                case INT -> numbers.parseLong(text, Integer.SIZE) && set(into, numbers.longValue());
                case BIGINT -> numbers.parseLong(text, Long.SIZE) && set(into, numbers.longValue());
                case FLOAT ->
                    numbers.parseFloat(text) && set(into, Float.floatToIntBits((float) numbers.doubleValue()));
                case DOUBLE -> numbers.parseDouble(text) && set(into, Double.doubleToLongBits(numbers.doubleValue()));
                case DATE -> setTime(into, TimeText.parseDate(text));
                case TIMESTAMP -> setTime(into, TimeText.parseTimestamp(text, zone));
                case TIMESTAMP_NTZ -> setTime(into, TimeText.parseLocalTimestamp(text));
                case STRING, BINARY -> !into.setSlice(text).isNull();
                case VOID -> false;
            };
        }
        return type instanceof DecimalType decimalType
                ? readDecimal(text, decimalType, into)
                : readInterval(text, into);
    }

    /** Spark's name for what was wrong with the last text that was not valid. */
    public String condition() {
        return condition;
    }

    private boolean readDecimal(Slice text, DecimalType decimalType, Value into) {
        NumberParser.Outcome outcome = numbers.parseDecimal(text, decimalType, decimal);
        if (outcome == NumberParser.Outcome.VALID) {
            decimal.storeIn(into);
            return true;
        }
        condition = switch (outcome) {
            case OUT_OF_RANGE -> "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION";
            case UNSUPPORTED -> "NUMERIC_OUT_OF_SUPPORTED_RANGE";
            default -> MALFORMED;
        };
        return false;
    }

    private boolean readInterval(Slice text, Value into) {
        try {
            return set(
                    into,
                    type instanceof DayTimeIntervalType dayTime
                            ? IntervalText.parse(text.toString(), dayTime)
                            : IntervalText.parse(text.toString(), (YearMonthIntervalType) type));
        } catch (GyreException e) {
            condition = e.condition();
            return false;
        }
    }

    private static boolean setTime(Value into, long time) {
        return time != TimeText.FAILED && set(into, time);
    }

    private static boolean set(Value into, long slot) {
        into.setLong(slot);
        return true;
    }
}
