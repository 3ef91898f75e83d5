package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DayTimeIntervalType.Unit;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.time.DateArithmetic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what an arithmetic operator means when an operand is a date, a timestamp or an interval. */
public final class TimeOperators {
    static final DataType DAYS = new DayTimeIntervalType(Unit.DAY, Unit.DAY);

    private TimeOperators() {}

    @Rule(
            name = "+",
            arguments = "time, interval",
            doc =
                    "A date or timestamp moved by an interval, a date moved by days, or the sum of two intervals. Whole days keep "
                            + "the time of day in the session's zone.")
    public static @Nullable Expression plus(Invocation call) {

        if (!concernsTime(call)) {
            return null;
        }
        boolean amountFirst =
                !Types.isDatetime(call.type(0)) && (Types.isDatetime(call.type(1)) || call.type(1) == DataType.STRING);
        return move(call, "add", call.argument(amountFirst ? 1 : 0), call.argument(amountFirst ? 0 : 1));
    }

    @Rule(
            name = "-",
            arguments = "time, time or interval",
            doc =
                    "Undoes `+`. Two dates give an `INTERVAL DAY`, and two timestamps the difference on the session's wall clock.")
    public static @Nullable Expression minus(Invocation call) {
        if (call.size() == 1) {
            return negative(call);
        }
        if (!concernsTime(call)) {
            return null;
        }
        if (Types.isInterval(call.type(1))
                || IntervalConstructors.isCalendarInterval(call.type(1))
                || !call.arguments().stream().anyMatch(each -> Types.isDatetime(each.type()))) {
            return move(call, "subtract", call.argument(0), call.argument(1));
        }
        if (Types.isTimestamp(call.type(0)) || Types.isTimestamp(call.type(1))) {
            boolean local = call.type(0) != DataType.TIMESTAMP && call.type(1) != DataType.TIMESTAMP;
            DataType type = local ? DataType.TIMESTAMP_NTZ : DataType.TIMESTAMP;
            return bind(
                    call,
                    "timestampDifference",
                    DayTimeIntervalType.DAY_TO_SECOND,
                    call.coerce(0, type),
                    call.coerce(1, type));
        }
        return call.type(1) == DataType.DATE || call.type(1) == DataType.STRING || call.type(1) == DataType.VOID
                ? bind(call, "dateDifference", DAYS, call.coerce(0, DataType.DATE), call.coerce(1, DataType.DATE))
                : move(call, "subtract", call.argument(0), call.argument(1));
    }

    /** Adds or subtracts. The methods that it binds are named for the verb, and for what is added to what. */
    private static Expression move(Invocation call, String verb, Expression base, Expression amount) {
        DataType type = base.type();
        if (IntervalConstructors.isCalendarInterval(amount.type())) {
            return Let.share(
                    amount,
                    parts -> move(call, verb, move(call, verb, base, new Field(parts, 0)), new Field(parts, 1)));
        }
        if (Types.isDatetime(type) && amount.type() == DataType.VOID) {
            return new Literal(null, type == DataType.DATE ? DataType.TIMESTAMP : type);
        }
        if (type == DataType.DATE) {
            return moveDate(call, verb, base, amount);
        }
        if (Types.isTimestamp(type) && Types.isInterval(amount.type())) {
            return bind(call, verb + kind(amount.type()) + "OnTimestamp", type, base, amount);
        }
        if (type == DataType.STRING && amount.type() instanceof DayTimeIntervalType) {
            return Coercion.implicitCast(
                    move(call, verb, Coercion.implicitCast(base, DataType.TIMESTAMP), amount), type);
        }
        DataType common = Coercion.commonTypeWithoutStrings(type, amount.type());
        if (common != null && Types.isInterval(common)) {
            return call.bind(
                    IntervalArithmetic.class,
                    verb + kind(common),
                    common,
                    Coercion.implicitCasts(List.of(base, amount), common));
        }
        // A day-time interval is taken for something to move a time by, so it is the other operand that is wrong.
        if (amount.type() instanceof DayTimeIntervalType
                || (type instanceof DayTimeIntervalType && verb.equals("add"))) {
            throw call.wrongType(
                    call.type(1) instanceof DayTimeIntervalType ? 0 : 1, "a date, a timestamp or a day-time interval");
        }
        throw call.wrongOperands();
    }

    private static Expression moveDate(Invocation call, String verb, Expression date, Expression amount) {
        DataType type = amount.type();
        if (type.equals(DAYS) || type instanceof YearMonthIntervalType) {
            return bind(call, verb + kind(type) + "OnDate", DataType.DATE, date, amount);
        }
        if (type instanceof DayTimeIntervalType) {
            return move(call, verb, Coercion.implicitCast(date, DataType.TIMESTAMP), amount);
        }
        if (!Types.isIntegral(type) || type == DataType.BIGINT) {
            throw call.wrongType(call.arguments().indexOf(amount), "INT or an interval");
        }
        List<Expression> operands = List.of(date, Coercion.implicitCast(amount, DataType.INT));
        return call.bind(DateArithmetic.class, verb.equals("add") ? "plusDays" : "minusDays", DataType.DATE, operands);
    }

    @Rule(name = "*", arguments = "interval, number", doc = "An interval so many times, rounded half up.")
    public static @Nullable Expression times(Invocation call) {
        if (call.size() != 2 || !(Types.isInterval(call.type(0)) || Types.isInterval(call.type(1)))) {
            return null;
        }
        return scale(call, "multiply", Types.isInterval(call.type(0)) ? 0 : 1);
    }

    @Rule(name = "/", arguments = "interval, number", doc = "A part of an interval, rounded half up.")
    public static @Nullable Expression divide(Invocation call) {
        return call.size() == 2 && Types.isInterval(call.type(0)) ? scale(call, "divide", 0) : null;
    }

    private static Expression scale(Invocation call, String verb, int intervalIndex) {
        Expression interval = call.argument(intervalIndex);
        int numberIndex = 1 - intervalIndex;
        Expression number = Types.isExact(call.type(numberIndex))
                ? call.argument(numberIndex)
                : call.coerce(numberIndex, DataType.DOUBLE);
        DataType type = interval.type() instanceof DayTimeIntervalType
                ? DayTimeIntervalType.DAY_TO_SECOND
                : YearMonthIntervalType.YEAR_TO_MONTH;
        return bind(call, verb + kind(type), type, interval, number);
    }

    @Rule(
            name = "div",
            arguments = "interval, interval",
            doc = "How many whole times the second interval fits in the first.")
    public static @Nullable Expression div(Invocation call) {
        if (call.size() != 2
                || !Types.isInterval(call.type(0))
                || call.type(0).getClass() != call.type(1).getClass()) {
            return null;
        }
        return bind(call, "quotient", DataType.BIGINT, call.argument(0), call.argument(1));
    }

    @Rule(
            name = "try_add",
            aliases = {"try_subtract", "try_multiply", "try_divide"})
    public static @Nullable Expression attempt(Invocation call) {
        if (!concernsTime(call)) {
            return null;
        }
        Expression strict = switch (call.name()) {
            case "try_add" -> plus(call);
            case "try_subtract" -> minus(call);
            case "try_multiply" -> times(call);
            default -> divide(call);
        };
        return strict == null ? null : lenient(strict);
    }

    /** The same call, but null where it would fail. Its operands still can. */
    static Expression lenient(Expression strict) {
        return strict instanceof Call bound && bound.implementation() instanceof MethodCall method
                ? method.asLenient().call(bound.name(), bound.type(), bound.arguments())
                : strict;
    }

    @Rule(name = "negative")
    public static @Nullable Expression negative(Invocation call) {
        return call.size() == 1 && Types.isInterval(call.type(0)) ? unary(call, "negate") : null;
    }

    @Rule(name = "abs", arguments = "interval", doc = "The interval without its sign.")
    public static @Nullable Expression abs(Invocation call) {
        return call.size() == 1 && Types.isInterval(call.type(0)) ? unary(call, "abs") : null;
    }

    private static Expression unary(Invocation call, String verb) {
        return bind(call, verb + kind(call.type(0)), call.type(0), call.argument(0));
    }

    private static boolean concernsTime(Invocation call) {
        return call.size() == 2
                && call.arguments().stream()
                        .map(Expression::type)
                        .anyMatch(type -> Types.isDatetime(type) || Types.isInterval(type));
    }

    private static String kind(DataType interval) {
        return interval instanceof DayTimeIntervalType ? "Lengths" : "Months";
    }

    private static Expression bind(Invocation call, String method, DataType type, Expression... operands) {
        return call.bind(IntervalArithmetic.class, method, type, List.of(operands));
    }
}
