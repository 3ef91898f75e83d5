package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.Coalesce;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Functions that choose among their arguments. */
public final class Conditionals {
    private Conditionals() {}

    @Rule(
            name = "case",
            aliases = "when",
            transparent = true,
            arguments = "condition, result, ...[, otherwise]",
            doc = "`CASE WHEN condition THEN result ... ELSE otherwise END`: the result of the first true condition.")
    public static Expression choose(Invocation call) {
        call.requireCount(2, Integer.MAX_VALUE);
        List<Expression> children = new ArrayList<>(call.arguments());
        if (call.size() % 2 == 0) {
            children.add(Literal.NULL);
        }
        int last = children.size() - 1;
        List<Expression> results = call.unify(IntStream.rangeClosed(0, last)
                .filter(i -> i % 2 == 1 || i == last)
                .mapToObj(children::get)
                .toList());
        List<Case.When> branches = new ArrayList<>();
        for (int i = 0; i < last; i += 2) {
            if (call.type(i) != DataType.BOOLEAN) {
                throw call.wrongType(i, "BOOLEAN");
            }
            branches.add(new Case.When(call.argument(i), results.get(i / 2)));
        }
        return new Case(branches, results.get(results.size() - 1));
    }

    @Rule(
            name = "if",
            transparent = true,
            arguments = "condition, then, otherwise",
            doc = "`then` if the condition is true, else `otherwise`.")
    public static Expression ifElse(Invocation call) {
        call.requireCount(3);
        if (call.type(0) != DataType.BOOLEAN && call.type(0) != DataType.VOID) {
            throw call.wrongType(0, "BOOLEAN");
        }
        List<Expression> results = call.unify(call.arguments().subList(1, 3));
        Case choice =
                new Case(List.of(new Case.When(call.coerce(0, DataType.BOOLEAN), results.get(0))), results.get(1));
        return new Labeled("(" + Call.sql("IF", call.arguments()) + ")", choice);
    }

    @Rule(name = "coalesce", transparent = true, arguments = "values...", doc = "The first value that is not null.")
    public static Expression coalesce(Invocation call) {
        call.requireCount(1, Integer.MAX_VALUE);
        return new Coalesce(call.unify(call.arguments()));
    }

    @Rule(
            name = "nvl",
            aliases = "ifnull",
            arguments = "value, fallback",
            doc = "The value, or the fallback if it is null.")
    public static Expression nvl(Invocation call) {
        call.requireCount(2);
        return coalesce(call);
    }

    @Rule(
            name = "nvl2",
            arguments = "value, present, absent",
            doc = "`present` if the value is not null, else `absent`.")
    public static Expression nvl2(Invocation call) {
        call.requireCount(3);
        return call.resolve("case", new Not(new IsNull(call.argument(0))), call.argument(1), call.argument(2));
    }

    @Rule(name = "nullif", arguments = "a, b", doc = "Null if they are equal, else `a`.")
    public static Expression nullIfEqual(Invocation call) {
        call.requireCount(2);
        return nullIf(call.argument(0), value -> call.resolve("=", value, call.argument(1)));
    }

    @Rule(name = "nullifzero", arguments = "number", doc = "Null if the number is zero, else the number.")
    public static Expression nullIfZero(Invocation call) {
        call.requireCount(1);
        return call.resolve("nullif", call.argument(0), Literal.of(0));
    }

    @Rule(name = "zeroifnull", arguments = "number", doc = "Zero if the number is null, else the number.")
    public static Expression zeroIfNull(Invocation call) {
        call.requireCount(1);
        return call.resolve("coalesce", call.argument(0), Literal.of(0));
    }

    static Expression nullIf(Expression input, UnaryOperator<Expression> condition) {
        return Let.share(
                input,
                value -> new Case(
                        List.of(new Case.When(condition.apply(value), new Literal(null, input.type()))), value));
    }

    @Rule(name = "nanvl", arguments = "number, fallback", doc = "The number, or the fallback if it is NaN.")
    public static Expression nanvl(Invocation call) {
        call.requireCount(2);
        boolean floats =
                call.type(0) == DataType.FLOAT && (call.type(1) == DataType.FLOAT || call.type(1) == DataType.VOID);
        DataType type = floats ? DataType.FLOAT : DataType.DOUBLE;
        return Let.share(
                call.coerce(0, type),
                number -> call.resolve("case", call.resolve("isnan", number), call.coerce(1, type), number));
    }

    @Rule(
            name = "greatest",
            aliases = "least",
            arguments = "a, b, ...",
            doc = "The greatest, or the least, of the values that are not null.")
    public static Expression extreme(Invocation call) {
        call.requireCount(2, Integer.MAX_VALUE);
        DataType common = DataType.VOID;
        for (Expression argument : call.arguments()) {
            common = Coercion.commonTypeWithoutStrings(common, argument.type());
            if (common == null) {
                throw call.differentTypes("DATA_DIFF_TYPES", call.arguments());
            }
        }
        call.requireOrderable(common);
        return MethodCall.of(Signature.of(Conditionals.class, call.name()))
                .asInfallible()
                .call(call.name(), common, Coercion.implicitCasts(call.arguments(), common));
    }

    public static Value greatest(@OrNull Value[] values, @Scratch Ordering ordering) {
        Value best = values[0];
        for (int i = 1; i < values.length; i++) {
            best = ordering.compare(values[i], best) > 0 ? values[i] : best;
        }
        return best;
    }

    public static Value least(@OrNull Value[] values, @Scratch Ordering ordering) {
        Value best = values[0];
        for (int i = 1; i < values.length; i++) {
            best = best.isNull() || (!values[i].isNull() && ordering.compare(values[i], best) < 0) ? values[i] : best;
        }
        return best;
    }
}
