package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DayTimeIntervalType.Unit;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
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
    private static final DataType DAYS = new DayTimeIntervalType(Unit.DAY, Unit.DAY);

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
        return call.type(1) == DataType.DATE || call.type(1) == DataType.STRING
                ? bind(call, "dateDifference", DAYS, call.coerce(0, DataType.DATE), call.coerce(1, DataType.DATE))
                : move(call, "subtract", call.argument(0), call.argument(1));
    }

    /** The methods are named for the verb, and for what is added to what. */
    private static Expression move(Invocation call, String verb, Expression base, Expression amount) {
        DataType type = base.type();
        if (Types.isInterval(type) || (type == DataType.VOID && Types.isInterval(amount.type()))) {
            DataType common = Coercion.commonTypeWithoutStrings(type, amount.type());
            if (common == null) {
                throw call.wrongOperands();
            }
            return call.bind(
                    IntervalArithmetic.class,
                    verb + kind(common),
                    common,
                    Coercion.implicitCasts(List.of(base, amount), common));
        }
        if (type == DataType.DATE && !Types.isInterval(amount.type()) && amount.type() != DataType.STRING) {
            if (amount.type() != DataType.VOID
                    && (!Types.isIntegral(amount.type()) || amount.type() == DataType.BIGINT)) {
                throw call.wrongType(call.arguments().indexOf(amount), "INT or an interval");
            }
            String method = verb.equals("add") ? "plusDays" : "minusDays";
            return call.bind(
                    DateArithmetic.class, method, type, List.of(base, Coercion.implicitCast(amount, DataType.INT)));
        }
        if (type == DataType.DATE && (amount.type().equals(DAYS) || amount.type() instanceof YearMonthIntervalType)) {
            return bind(call, verb + kind(amount.type()) + "OnDate", type, base, amount);
        }
        if (Types.isTimestamp(type) && Types.isInterval(amount.type())) {
            return bind(call, verb + kind(amount.type()) + "OnTimestamp", type, base, amount);
        }
        if (Types.isTimestamp(type) && amount.type() == DataType.VOID) {
            return new Literal(null, type);
        }
        if (amount.type() instanceof DayTimeIntervalType) {
            if (type != DataType.DATE && type != DataType.STRING) {
                throw call.wrongType(call.arguments().indexOf(base), "a date, timestamp or interval");
            }
            Expression moved = move(call, verb, Coercion.implicitCast(base, DataType.TIMESTAMP), amount);
            return type == DataType.STRING ? Coercion.implicitCast(moved, type) : moved;
        }
        throw call.wrongOperands();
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
    public static @Nullable Expression lenient(Invocation call) {
        if (!concernsTime(call)) {
            return null;
        }
        Expression strict = switch (call.name()) {
            case "try_add" -> plus(call);
            case "try_subtract" -> minus(call);
            case "try_multiply" -> times(call);
            default -> divide(call);
        };
        return strict instanceof Call bound && bound.implementation() instanceof MethodCall method
                ? method.asLenient().call(call.name(), bound.type(), bound.arguments())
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
