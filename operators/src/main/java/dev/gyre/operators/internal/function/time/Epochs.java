package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Decimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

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

    /** A date is not taken for a timestamp here, but a time without a zone is. */
    @Rule(
            name = "unix_seconds",
            aliases = {"unix_millis", "unix_micros"})
    public static @Nullable Expression ofLocalTime(Invocation call) {
        return call.size() == 1 && call.type(0) == DataType.TIMESTAMP_NTZ
                ? call.resolve(call.name(), call.coerce(0, DataType.TIMESTAMP))
                : null;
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

    @Scalar(name = "timestamp_seconds")
    @Sql("TIMESTAMP")
    public static long fromSeconds(@Exact double seconds, NullResult result) {
        return Double.isFinite(seconds) ? (long) (seconds * Micros.PER_SECOND) : result.none();
    }

    @Scalar(name = "timestamp_seconds")
    @Sql("TIMESTAMP")
    public static long fromSeconds(@Exact float seconds, NullResult result) {
        return fromSeconds((double) seconds, result);
    }

    @Scalar(name = "timestamp_seconds")
    @Sql("TIMESTAMP")
    public static long fromSeconds(@Exact Decimal seconds) {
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
