package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import java.math.BigDecimal;

/** Dates and timestamps from their fields. */
public final class TimeConstructors {
    private static final String SECONDS = "DECIMAL(16,6)";

    private TimeConstructors() {}

    @Scalar(name = "make_date", doc = "The date with these fields.")
    @Sql("DATE")
    public static int date(int year, int month, int day) {
        if (!Dates.isValid(year, month, day)) {
            throw DataException.about(
                    "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION",
                    "There is no day {} in month {} of {}.",
                    day,
                    month,
                    year);
        }
        return Dates.checked(Dates.of(year, month, day));
    }

    @Scalar(
            name = "make_timestamp_ntz",
            tryName = "try_make_timestamp_ntz",
            doc = "The time without a zone that has these fields. Second 60 is the start of the next minute.")
    @Sql("TIMESTAMP_NTZ")
    public static long local(int year, int month, int day, int hour, int minute, @Sql(SECONDS) long second) {
        if (second > Micros.PER_MINUTE && second < Micros.PER_MINUTE + Micros.PER_SECOND) {
            throw new DataException("INVALID_FRACTION_OF_SECOND", "Second 60 cannot have a fraction.");
        }
        if (hour < 0 || hour >= 24 || minute < 0 || minute >= 60 || second < 0 || second > Micros.PER_MINUTE) {
            throw DataException.about(
                    "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION",
                    "There is no time of day {}:{}:{}.",
                    hour,
                    minute,
                    BigDecimal.valueOf(second, TimeText.FRACTION_DIGITS));
        }
        return Micros.of(date(year, month, day), hour * Micros.PER_HOUR + minute * Micros.PER_MINUTE + second);
    }

    @Scalar(
            name = "make_timestamp",
            tryName = "try_make_timestamp",
            doc = "The time that has these fields in a zone, by default the session's.")
    @Sql("TIMESTAMP")
    public static long timestamp(
            int year, int month, int day, int hour, int minute, @Sql(SECONDS) long second, Zone session) {
        return session.toInstant(local(year, month, day, hour, minute, second));
    }

    @Scalar(name = "make_timestamp", tryName = "try_make_timestamp")
    @Sql("TIMESTAMP")
    public static long timestamp(
            int year,
            int month,
            int day,
            int hour,
            int minute,
            @Sql(SECONDS) long second,
            Slice zone,
            ZoneShifts.Zones zones) {
        return zones.get(zone).toInstant(local(year, month, day, hour, minute, second));
    }

    @Scalar(name = "make_timestamp", tryName = "try_make_timestamp")
    @Sql("TIMESTAMP")
    public static long timestamp(@Sql("DATE") int date, Zone session) {
        return session.startOfDay(date);
    }

    @Rule(
            name = "make_timestamp_ltz",
            aliases = "try_make_timestamp_ltz",
            arguments = "year, month, day, hour, minute, second[, zone]",
            doc = "As `make_timestamp` and `try_make_timestamp`.")
    public static Expression timestampWithZone(Invocation call) {
        return call.resolve(call.name().replace("_ltz", ""), call.arguments());
    }
}
