package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;

/** The fields of dates and timestamps. */
public final class TimeFields {
    private TimeFields() {}

    @Scalar(name = "year", canFail = false, doc = "The year.")
    public static int year(@Sql("DATE") int date) {
        return Dates.year(date);
    }

    @Scalar(name = "quarter", canFail = false, doc = "The quarter of the year, from 1 to 4.")
    public static int quarter(@Sql("DATE") int date) {
        return Dates.quarter(date);
    }

    @Scalar(name = "month", canFail = false, doc = "The month, from 1 to 12.")
    public static int month(@Sql("DATE") int date) {
        return Dates.month(date);
    }

    @Scalar(name = "monthname", canFail = false, doc = "The month in three letters, such as Jan.")
    public static Slice monthName(@Sql("DATE") int date) {
        return CalendarNames.SHORT_MONTHS.get(Dates.month(date) - 1);
    }

    @Scalar(
            name = "weekofyear",
            canFail = false,
            doc = "The ISO week. It starts on Monday, and belongs to the year of its Thursday.")
    public static int weekOfYear(@Sql("DATE") int date) {
        return Dates.weekOfYear(date);
    }

    @Scalar(name = "dayofyear", canFail = false, doc = "The day of the year, from 1.")
    public static int dayOfYear(@Sql("DATE") int date) {
        return Dates.dayOfYear(date);
    }

    @Scalar(name = "day", aliases = "dayofmonth", canFail = false, doc = "The day of the month, from 1.")
    public static int day(@Sql("DATE") int date) {
        return Dates.dayOfMonth(date);
    }

    @Scalar(name = "dayofweek", canFail = false, doc = "From 1 for Sunday to 7 for Saturday.")
    public static int dayOfWeek(@Sql("DATE") int date) {
        return Dates.dayOfWeek(date) % Dates.DAYS_PER_WEEK + 1;
    }

    @Scalar(name = "weekday", canFail = false, doc = "From 0 for Monday to 6 for Sunday.")
    public static int weekday(@Sql("DATE") int date) {
        return Dates.dayOfWeek(date) - 1;
    }

    @Scalar(name = "dayname", canFail = false, doc = "The day of the week in three letters, such as Mon.")
    public static Slice dayName(@Sql("DATE") int date) {
        return CalendarNames.SHORT_DAYS.get(weekday(date));
    }

    @Scalar(name = "hour", canFail = false, doc = "The hour, from 0 to 23, in the session's zone.")
    public static int hour(@Sql("ANY_TIMESTAMP") long time, WallClock clock) {
        return (int) (clock.zone().timeOfDay(time) / Micros.PER_HOUR);
    }

    @Scalar(name = "minute", canFail = false, doc = "The minute of the hour.")
    public static int minute(@Sql("ANY_TIMESTAMP") long time, WallClock clock) {
        return (int) (clock.zone().timeOfDay(time) / Micros.PER_MINUTE % 60);
    }

    @Scalar(name = "second", canFail = false, doc = "The whole seconds of the minute.")
    public static int second(@Sql("ANY_TIMESTAMP") long time, WallClock clock) {
        return (int) (clock.zone().timeOfDay(time) / Micros.PER_SECOND % 60);
    }
}
