package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.time.DateArithmetic;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.WallClock;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Value;
import java.math.RoundingMode;

/** What {@link TimeOperators} binds. A length is a day-time interval in microseconds; months are a year-month one. */
public final class IntervalArithmetic {
    private IntervalArithmetic() {}

    public static long addLengths(long left, long right) {
        try {
            return Math.addExact(left, right);
        } catch (ArithmeticException e) {
            throw overflow(true);
        }
    }

    public static long subtractLengths(long left, long right) {
        try {
            return Math.subtractExact(left, right);
        } catch (ArithmeticException e) {
            throw overflow(true);
        }
    }

    public static long negateLengths(long length) {
        return times(length, -1);
    }

    public static long absLengths(long length) {
        return length < 0 ? negateLengths(length) : length;
    }

    public static int addMonths(int left, int right) {
        return months((long) left + right, true);
    }

    public static int subtractMonths(int left, int right) {
        return months((long) left - right, true);
    }

    public static int negateMonths(int months) {
        return months(-(long) months, false);
    }

    public static int absMonths(int months) {
        return months < 0 ? negateMonths(months) : months;
    }

    public static long multiplyLengths(long length, Value factor, @Scratch Decimal product, @Scratch Decimal operand) {
        return factor.type() == DataType.DOUBLE
                ? round((double) length * factor.getDouble())
                : whole(product.set(length, 0).multiply(operand.set(factor)).rescale(0, RoundingMode.HALF_UP));
    }

    public static long divideLengths(long length, Value divisor, @Scratch Decimal quotient, @Scratch Decimal operand) {
        if (divisor.type() == DataType.DOUBLE
                ? divisor.getDouble() == 0
                : operand.set(divisor).signum() == 0) {
            throw new DataException(
                    "INTERVAL_DIVIDED_BY_ZERO", "An interval was divided by zero. Use try_divide to get null instead.");
        }
        return divisor.type() == DataType.DOUBLE
                ? round((double) length / divisor.getDouble())
                : whole(quotient.set(length, 0).divide(operand, 0, RoundingMode.HALF_UP));
    }

    public static int multiplyMonths(int months, Value factor, @Scratch Decimal product, @Scratch Decimal operand) {
        return months(multiplyLengths(months, factor, product, operand), true);
    }

    public static int divideMonths(int months, Value divisor, @Scratch Decimal quotient, @Scratch Decimal operand) {
        return months(divideLengths(months, divisor, quotient, operand), true);
    }

    public static long quotient(Value dividend, Value divisor) {
        if (divisor.getLong() == 0) {
            throw new DataException("DIVIDE_BY_ZERO", "An interval was divided by one of no length.");
        }
        return divisor.getLong() == -1 ? negateLengths(dividend.getLong()) : dividend.getLong() / divisor.getLong();
    }

    public static long addLengthsOnTimestamp(long time, long length, WallClock clock) {
        return clock.plusLength(time, length);
    }

    public static long subtractLengthsOnTimestamp(long time, long length, WallClock clock) {
        return clock.plusLength(time, negateLengths(length));
    }

    public static long addMonthsOnTimestamp(long time, int months, WallClock clock) {
        return clock.plusMonths(time, months);
    }

    public static long subtractMonthsOnTimestamp(long time, int months, WallClock clock) {
        return clock.plusMonths(time, negateMonths(months));
    }

    public static int addLengthsOnDate(int date, long length) {
        return Dates.checked(date + length / Micros.PER_DAY);
    }

    public static int subtractLengthsOnDate(int date, long length) {
        return Dates.checked(date - length / Micros.PER_DAY);
    }

    public static int addMonthsOnDate(int date, int months) {
        return DateArithmetic.plusMonths(date, months);
    }

    public static int subtractMonthsOnDate(int date, int months) {
        return DateArithmetic.plusMonths(date, negateMonths(months));
    }

    public static long timestampDifference(long end, long start, WallClock clock) {
        return clock.between(start, end);
    }

    public static long dateDifference(int end, int start) {
        return times((long) end - start, Micros.PER_DAY);
    }

    static long times(long count, long unitMicros) {
        try {
            return Math.multiplyExact(count, unitMicros);
        } catch (ArithmeticException e) {
            throw overflow(false);
        }
    }

    static int months(long count, boolean hasTryForm) {
        if (count != (int) count) {
            throw overflow(hasTryForm);
        }
        return (int) count;
    }

    private static long whole(Decimal number) {
        if (!number.fitsLong()) {
            throw overflow(true);
        }
        return number.low();
    }

    private static long round(double number) {
        if (Double.isNaN(number) || Math.abs(number) >= 0x1p63) {
            throw overflow(true);
        }
        return number < 0 ? -Math.round(-number) : Math.round(number);
    }

    private static DataException overflow(boolean hasTryForm) {
        if (!hasTryForm) {
            return new DataException(
                    "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "The result is more than an interval holds.");
        }
        return new DataException(
                "INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION",
                "The result is more than an interval holds. Use try_add, try_subtract, try_multiply or try_divide to get null instead.");
    }
}
