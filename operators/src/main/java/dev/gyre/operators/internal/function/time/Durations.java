package dev.gyre.operators.internal.function.time;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.function.interval.IntervalText;
import dev.gyre.operators.internal.function.interval.UnitList;

/**
 * Reads the lengths of time that watermarks, windows, triggers and options are given in: "10 seconds", "1 hour 30
 * minutes", "interval 5 minutes", or "INTERVAL '1:30' HOUR TO MINUTE". A length may be zero or negative; whether that
 * makes sense is for the caller to say.
 */
public final class Durations {
    private static final long DAYS_IN_LONGEST_MONTH = 31;

    private Durations() {}

    /** A fixed length. Months and years have none, and are refused. */
    public static long parseMicros(String text) {
        UnitList length = parse(text);
        if (length.months() != 0) {
            throw new GyreException(
                    "INVALID_INTERVAL_WITH_MONTHS",
                    "Months and years have no fixed length, so '%s' cannot be used here. Give it in days, such as '30 days'."
                            .formatted(text));
        }
        return length.micros();
    }

    /** The delay of a watermark, in which Spark counts a month as 31 days. */
    public static long parseDelayMicros(String text) {
        UnitList length = parse(text);
        try {
            long days = length.months() * DAYS_IN_LONGEST_MONTH;
            return Math.addExact(length.micros(), Math.multiplyExact(days, Micros.PER_DAY));
        } catch (ArithmeticException e) {
            throw cannotParse(text, "It is too long.", e);
        }
    }

    /** The text that {@link #parseMicros} reads back, such as "1 hour 30 minutes". */
    public static String format(long micros) {
        return UnitList.format(micros);
    }

    private static UnitList parse(String text) {
        try {
            return text.contains("'") ? IntervalText.parseQuoted(text) : UnitList.parse(text);
        } catch (GyreException e) {
            throw cannotParse(text, e.reason(), e);
        }
    }

    private static GyreException cannotParse(String text, String why, Exception cause) {
        return new GyreException(
                "CANNOT_PARSE_INTERVAL",
                "Cannot read '%s' as a length of time, such as '10 seconds'. %s".formatted(text, why),
                cause);
    }
}
