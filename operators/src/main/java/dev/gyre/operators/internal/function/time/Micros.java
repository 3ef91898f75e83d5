package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.operators.internal.DataException;

/** The lengths of the units of time, in microseconds, and sums of them that fail the row when they overflow. */
public final class Micros {
    public static final long PER_MILLI = 1_000;
    public static final long PER_SECOND = 1_000 * PER_MILLI;
    public static final long PER_MINUTE = 60 * PER_SECOND;
    public static final long PER_HOUR = 60 * PER_MINUTE;
    public static final long PER_DAY = 24 * PER_HOUR;
    public static final long PER_WEEK = 7 * PER_DAY;

    private Micros() {}

    /** A date and a time of day as one number. */
    public static long of(long date, long timeOfDay) {
        // The first day that a timestamp reaches starts before the range of a long, but ends within it.
        return date < 0
                ? add(multiply(date + 1, PER_DAY), timeOfDay - PER_DAY)
                : add(multiply(date, PER_DAY), timeOfDay);
    }

    public static long add(long left, long right) {
        long sum = left + right;
        return checked(sum, ((left ^ sum) & (right ^ sum)) >= 0);
    }

    public static long subtract(long left, long right) {
        long difference = left - right;
        return checked(difference, ((left ^ right) & (left ^ difference)) >= 0);
    }

    public static long multiply(long left, long right) {
        long product = left * right;
        return checked(product, Math.multiplyHigh(left, right) == product >> (Long.SIZE - 1));
    }

    private static long checked(long result, boolean fits) {
        if (!fits) {
            throw overflow();
        }
        return result;
    }

    static DataException overflow() {
        return new DataException("DATETIME_OVERFLOW", "The result is beyond the range of dates and timestamps.");
    }

    public static long per(DayTimeIntervalType.Unit unit) {
        return switch (unit) {
            case DAY -> PER_DAY;
            case HOUR -> PER_HOUR;
            case MINUTE -> PER_MINUTE;
            case SECOND -> PER_SECOND;
        };
    }
}
