package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/** Moves dates, and counts the days between them. */
public final class DateArithmetic {
    private DateArithmetic() {}

    @Scalar(
            name = "date_add",
            aliases = "dateadd",
            doc = "The date so many days later. With a unit first, it is `timestampadd`.")
    @Sql("DATE")
    public static int plusDays(@Sql("DATE") int date, @Exact int days) {
        return Dates.checked((long) date + days);
    }

    @Scalar(name = "date_sub", doc = "The date so many days earlier.")
    @Sql("DATE")
    public static int minusDays(@Sql("DATE") int date, @Exact int days) {
        return Dates.checked((long) date - days);
    }

    /** A number of days is never narrowed unasked, but it may be given as text. */
    @Rule(
            name = "date_add",
            aliases = {"dateadd", "date_sub"})
    public static @Nullable Expression withDaysAsText(Invocation call) {
        return call.size() == 2 && call.type(1) == DataType.STRING
                ? call.resolve(call.name(), call.argument(0), call.coerce(1, DataType.INT))
                : null;
    }

    @Scalar(
            name = "datediff",
            aliases = "date_diff",
            canFail = false,
            doc = "The days from `start` to `end`. With a unit first, it is `timestampdiff`.")
    public static int daysBetween(@Sql("DATE") int end, @Sql("DATE") int start) {
        return end - start;
    }

    @Scalar(name = "add_months", doc = "The same day so many months later, or that month's last if it is shorter.")
    @Sql("DATE")
    public static int plusMonths(@Sql("DATE") int date, int months) {
        return Dates.checked(Dates.plusMonths(date, months));
    }

    @Scalar(name = "last_day", canFail = false, doc = "The last day of the date's month.")
    @Sql("DATE")
    public static int lastDay(@Sql("DATE") int date) {
        return Dates.lastOfMonth(date);
    }

    @Scalar(
            name = "next_day",
            doc = "The first later date that is on a day of the week, such as 'MO', 'Mon' or 'Monday'.")
    @Sql("DATE")
    public static int nextDay(@Sql("DATE") int date, Slice dayOfWeek) {
        for (int day = 1; day <= Dates.DAYS_PER_WEEK; day++) {
            Slice name = CalendarNames.DAYS.get(day - 1);
            int length = dayOfWeek.length();
            if ((length == 2 || length == 3 || length == name.length())
                    && Bytes.matchesIgnoringCase(name, 0, dayOfWeek)) {
                return plusDays(date, Math.floorMod(day - Dates.dayOfWeek(date) - 1, Dates.DAYS_PER_WEEK) + 1);
            }
        }
        throw DataException.about("ILLEGAL_DAY_OF_WEEK", "{} is not a day of the week, such as 'Mon'.", dayOfWeek);
    }
}
