package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Intervals from their fields. */
public final class IntervalConstructors {
    private static final Literal ZERO = Literal.of(0);
    private static final int CALENDAR_FIELDS = 7;

    private IntervalConstructors() {}

    @Scalar(name = "make_dt_interval", doc = "The sum of these lengths. Those that are left out are zero.")
    @Sql(Sql.DAY_TIME)
    public static long dayTime(int days, int hours, int minutes, @Sql("DECIMAL(18,6)") long seconds) {
        long wholeMinutes = (days * 24L + hours) * 60 + minutes;
        return IntervalArithmetic.addLengths(IntervalArithmetic.times(wholeMinutes, Micros.PER_MINUTE), seconds);
    }

    @Rule(name = "make_dt_interval", arguments = "[days[, hours[, minutes]]]")
    public static @Nullable Expression dayTime(Invocation call) {
        return call.withDefaults(0, ZERO, ZERO, ZERO, ZERO);
    }

    @Scalar(name = "make_ym_interval", doc = "The sum of these years and months. Those that are left out are zero.")
    @Sql(Sql.YEAR_MONTH)
    public static int yearMonth(int years, int months) {
        return IntervalArithmetic.months((long) years * Dates.MONTHS_PER_YEAR + months, false);
    }

    @Rule(name = "make_ym_interval", arguments = "[years]")
    public static @Nullable Expression yearMonth(Invocation call) {
        return call.withDefaults(0, ZERO, ZERO);
    }

    @Rule(
            name = "make_interval",
            aliases = "try_make_interval",
            arguments = "years, months, weeks, days, hours, minutes, seconds",
            doc =
                    "A struct of a year-month and a day-time interval, which `+` and `-` apply to a date or timestamp in turn. It "
                            + "stands in for Spark's type that mixes both. Fields that are left out are zero, and the `try_` form gives "
                            + "null parts on overflow.")
    public static Expression calendar(Invocation call) {
        call.requireCount(0, CALENDAR_FIELDS);
        List<Expression> fields = new ArrayList<>(call.arguments());
        fields.addAll(Collections.nCopies(CALENDAR_FIELDS - call.size(), ZERO));
        Expression days =
                call.resolve("+", call.resolve("*", fields.get(2), Literal.of(Dates.DAYS_PER_WEEK)), fields.get(3));
        Expression months = call.resolve("make_ym_interval", fields.subList(0, 2));
        Expression time = call.resolve("make_dt_interval", days, fields.get(4), fields.get(5), fields.get(6));
        if (call.name().startsWith("try_")) {
            months = TimeOperators.lenient(months);
            time = TimeOperators.lenient(time);
        }
        // A date stays a date when whole days are added to it.
        time = areZero(call, 4, CALENDAR_FIELDS) ? Coercion.cast(time, TimeOperators.DAYS) : time;
        return call.resolve("named_struct", Literal.of("months"), months, Literal.of("time"), time);
    }

    /** Whether this is what {@code make_interval} gives. */
    public static boolean isCalendarInterval(DataType type) {
        return type instanceof StructType struct
                && struct.size() == 2
                && struct.field(0).dataType() instanceof YearMonthIntervalType
                && struct.field(1).dataType() instanceof DayTimeIntervalType;
    }

    private static boolean areZero(Invocation call, int from, int to) {
        return IntStream.range(from, Math.min(to, call.size()))
                .allMatch(i -> Expressions.isConstant(call.argument(i))
                        && call.constant(i, DataType.DOUBLE).value() instanceof Double value
                        && value == 0);
    }
}
