package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.function.Constant;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;

/** Moves timestamps, and measures between them. */
public final class TimestampArithmetic {
    private static final long SECONDS_PER_DAY = Micros.PER_DAY / Micros.PER_SECOND;
    private static final double SECONDS_PER_MONTH = 31.0 * SECONDS_PER_DAY;
    private static final double EIGHT_PLACES = 1e8;

    private TimestampArithmetic() {}

    @Scalar(
            name = "timestampadd",
            aliases = {"date_add", "dateadd"},
            doc =
                    "The time so many units later. The unit is YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or "
                            + "MICROSECOND, without quotes.")
    @Sql("$2")
    public static long add(
            @Constant Slice unit,
            long quantity,
            @Sql("ANY_TIMESTAMP") long time,
            CalendarUnit.ForCounting units,
            WallClock clock) {
        CalendarUnit step = units.get(unit);
        return step.months() == 0
                ? clock.plusLength(time, Micros.multiply(quantity, step.micros()))
                : clock.plusMonths(time, Micros.multiply(quantity, step.months()));
    }

    @Scalar(
            name = "timestampdiff",
            aliases = {"datediff", "date_diff", "timediff"},
            doc = "The whole units from `start` to `end`, in the units of `timestampadd`.")
    public static long difference(
            @Constant Slice unit,
            @Sql("TIMESTAMP") long start,
            @Sql("TIMESTAMP") long end,
            CalendarUnit.ForCounting units,
            WallClock clock) {
        CalendarUnit step = units.get(unit);
        return step.months() == 0
                ? clock.between(start, end) / step.micros()
                : clock.monthsBetween(start, end) / step.months();
    }

    @Scalar(
            name = "months_between",
            doc =
                    "The months from `start` to `end`: whole if both are on the same day of their months or on the last, else with "
                            + "a fraction of 31 days, by default rounded to 8 places.")
    public static double monthsBetween(@Sql("TIMESTAMP") long end, @Sql("TIMESTAMP") long start, Zone zone) {
        return monthsBetween(end, start, true, zone);
    }

    @Scalar(name = "months_between")
    public static double monthsBetween(
            @Sql("TIMESTAMP") long end, @Sql("TIMESTAMP") long start, boolean round, Zone zone) {
        int endDate = zone.date(end);
        int startDate = zone.date(start);
        double months = (double) (Dates.prolepticMonth(endDate) - Dates.prolepticMonth(startDate));
        int days = Dates.dayOfMonth(endDate) - Dates.dayOfMonth(startDate);
        if (days == 0 || (endDate == Dates.lastOfMonth(endDate) && startDate == Dates.lastOfMonth(startDate))) {
            return months;
        }
        long seconds = days * SECONDS_PER_DAY
                + (end - zone.startOfDay(endDate)) / Micros.PER_SECOND
                - (start - zone.startOfDay(startDate)) / Micros.PER_SECOND;
        double exact = months + seconds / SECONDS_PER_MONTH;
        return round ? Math.round(exact * EIGHT_PLACES) / EIGHT_PLACES : exact;
    }
}
