package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Decimal;
import java.math.RoundingMode;

/** Dates and timestamps as counts since 1970, and back. */
public final class Epochs {
    private Epochs() {}

    @Scalar(name = "unix_date", canFail = false, doc = "The days since 1970-01-01.")
    public static int unixDate(@Exact @Sql("DATE") int date) {
        return date;
    }

    @Scalar(name = "unix_seconds", canFail = false, doc = "The seconds since 1970 in UTC, rounded down.")
    public static long unixSeconds(@Exact @Sql("TIMESTAMP") long time) {
        return Math.floorDiv(time, Micros.PER_SECOND);
    }

    @Scalar(name = "unix_millis", canFail = false, doc = "The milliseconds since 1970 in UTC, rounded down.")
    public static long unixMillis(@Exact @Sql("TIMESTAMP") long time) {
        return Math.floorDiv(time, Micros.PER_MILLI);
    }

    @Scalar(name = "unix_micros", canFail = false, doc = "The microseconds since 1970 in UTC.")
    public static long unixMicros(@Exact @Sql("TIMESTAMP") long time) {
        return time;
    }

    @Scalar(name = "date_from_unix_date", canFail = false, doc = "The date so many days after 1970-01-01.")
    @Sql("DATE")
    public static int dateFromUnixDate(int days) {
        return days;
    }

    @Scalar(name = "timestamp_seconds", doc = "The time so many seconds after the start of 1970 in UTC.")
    @Sql("TIMESTAMP")
    public static long fromSeconds(@Exact long seconds) {
        return Micros.multiply(seconds, Micros.PER_SECOND);
    }

    @Scalar(name = "timestamp_seconds", priority = 1)
    @Sql("TIMESTAMP")
    public static long fromSeconds(double seconds, NullResult result) {
        return Double.isFinite(seconds) ? (long) (seconds * Micros.PER_SECOND) : result.none();
    }

    @Scalar(name = "timestamp_seconds")
    @Sql("TIMESTAMP")
    public static long fromSeconds(Decimal seconds) {
        if (!seconds.rescale(TimeText.FRACTION_DIGITS, RoundingMode.DOWN).fitsLong()) {
            throw Micros.overflow();
        }
        return seconds.low();
    }

    @Scalar(name = "timestamp_millis", doc = "The time so many milliseconds after the start of 1970 in UTC.")
    @Sql("TIMESTAMP")
    public static long fromMillis(@Exact long millis) {
        return Micros.multiply(millis, Micros.PER_MILLI);
    }

    @Scalar(
            name = "timestamp_micros",
            canFail = false,
            doc = "The time so many microseconds after the start of 1970 in UTC.")
    @Sql("TIMESTAMP")
    public static long fromMicros(@Exact long micros) {
        return micros;
    }
}
