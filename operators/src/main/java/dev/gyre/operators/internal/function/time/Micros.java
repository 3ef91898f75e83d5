package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DayTimeIntervalType;

/** The lengths of the units of time, in microseconds. */
public final class Micros {
    public static final long PER_MILLI = 1_000;
    public static final long PER_SECOND = 1_000 * PER_MILLI;
    public static final long PER_MINUTE = 60 * PER_SECOND;
    public static final long PER_HOUR = 60 * PER_MINUTE;
    public static final long PER_DAY = 24 * PER_HOUR;
    public static final long PER_WEEK = 7 * PER_DAY;

    private Micros() {}

    /** A date and a time of day as one number; an {@link ArithmeticException} if that is beyond a {@code long}. */
    public static long of(long date, long timeOfDay) {
        // The first day that a timestamp reaches starts before the range of a long, but ends within it.
        return date < 0
                ? Math.addExact(Math.multiplyExact(date + 1, PER_DAY), timeOfDay - PER_DAY)
                : Math.addExact(Math.multiplyExact(date, PER_DAY), timeOfDay);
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
