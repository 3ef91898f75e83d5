package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.Closure;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.List;

/** The higher-order functions of arrays. */
public final class ArrayLambdas {
    private ArrayLambdas() {}

    @Rule(
            name = "transform",
            lambdas = true,
            arguments = "array, (element[, index]) -> result",
            doc = "The lambda's result for each element.")
    public static Expression transform(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 1, 1, 1);
        Expression array = HigherOrder.array(call, 0);
        return transform(call.name(), array, indexed(call, array));
    }

    static Expression transform(String name, Expression array, Lambda lambda) {
        return MethodCall.of(Signature.of(ArrayLambdas.class, "transformElements"))
                .call(name, new ArrayType(lambda.type()), List.of(array, lambda));
    }

    public static Slice transformElements(@Sql("ANY") BinaryRow array, Closure lambda, ArrayWriter out) {
        for (int i = 0; i < array.size(); i++) {
            apply(lambda, array, i).appendTo(out);
        }
        return out.slice();
    }

    @Rule(
            name = "filter",
            lambdas = true,
            arguments = "array, (element[, index]) -> condition",
            doc = "The elements for which the condition is true.")
    public static Expression filter(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 1, 1, 1);
        Expression array = HigherOrder.array(call, 0);
        return call.bind(
                ArrayLambdas.class,
                "filterElements",
                array.type(),
                List.of(array, HigherOrder.condition(call, indexed(call, array))));
    }

    public static Slice filterElements(@Sql("ANY") BinaryRow array, Closure condition, ArrayWriter out) {
        for (int i = 0; i < array.size(); i++) {
            if (HigherOrder.isTrue(apply(condition, array, i))) {
                condition.parameter(0).appendTo(out);
            }
        }
        return out.slice();
    }

    @Rule(
            name = "exists",
            lambdas = true,
            arguments = "array, element -> condition",
            doc = "Whether the condition is true for some element; null if it is not, but is null for one.")
    public static Expression exists(Invocation call) {
        return quantifier(call, "anyTrue");
    }

    @Rule(
            name = "forall",
            lambdas = true,
            arguments = "array, element -> condition",
            doc = "Whether the condition is true for all elements; null if it is never false, but null for one.")
    public static Expression forAll(Invocation call) {
        return quantifier(call, "allTrue");
    }

    private static Expression quantifier(Invocation written, String method) {
        Invocation call = HigherOrder.shaped(written, 1, 1, 1);
        Expression array = HigherOrder.array(call, 0);
        Lambda condition = HigherOrder.condition(call, call.lambda(0, HigherOrder.elementType(array)));
        return call.bind(ArrayLambdas.class, method, DataType.BOOLEAN, List.of(array, condition));
    }

    public static boolean anyTrue(@Sql("ANY") BinaryRow array, Closure condition, NullResult result) {
        return finds(true, array, condition, result);
    }

    public static boolean allTrue(@Sql("ANY") BinaryRow array, Closure condition, NullResult result) {
        return !finds(false, array, condition, result);
    }

    private static boolean finds(boolean wanted, BinaryRow array, Closure condition, NullResult result) {
        boolean unknown = false;
        for (int i = 0; i < array.size(); i++) {
            Value outcome = apply(condition, array, i);
            if (!outcome.isNull() && outcome.getBoolean() == wanted) {
                return true;
            }
            unknown |= outcome.isNull();
        }
        if (unknown) {
            result.none();
        }
        return false;
    }

    @Rule(
            name = "aggregate",
            aliases = "reduce",
            lambdas = true,
            arguments = "array, start, (total, element) -> total[, total -> result]",
            doc = "Folds the elements into a total of the start's type, and applies the last lambda to it.")
    public static Expression aggregate(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 2, 1, 2);
        Expression array = HigherOrder.array(call, 0);
        DataType totalType = call.type(1);
        Lambda merge = call.lambda(0, totalType, HigherOrder.elementType(array));
        if (!Types.sameStructure(merge.type(), totalType)) {
            throw HigherOrder.wrongResult(call, merge, totalType);
        }
        Variable total = new Variable("total", totalType, true);
        Lambda finish = call.lambdas().size() > 1 ? call.lambda(1, totalType) : new Lambda(List.of(total), total);
        return call.bind(ArrayLambdas.class, "fold", finish.type(), List.of(array, call.argument(1), merge, finish));
    }

    /** A new total may view the last, or scratch that the next step overwrites, so totals take turns in two buffers. */
    public static Value fold(
            @Sql("ANY") BinaryRow array,
            @OrNull Value start,
            Closure merge,
            Closure finish,
            SliceBuilder even,
            SliceBuilder odd) {
        Value total = merge.parameter(0).set(start);
        for (int i = 0; i < array.size(); i++) {
            merge.parameter(1).read(array, i);
            total.set(merge.call());
            if (total.hasBytes() && !total.isNull()) {
                total.setSlice((i % 2 == 0 ? even : odd)
                        .clear()
                        .append(total.getSlice())
                        .slice());
            }
        }
        finish.parameter(0).set(total);
        return finish.call();
    }

    @Rule(
            name = "zip_with",
            lambdas = true,
            arguments = "a, b, (x, y) -> result",
            doc = "The lambda's result for each pair of elements. The shorter array is padded with nulls.")
    public static Expression zipWith(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 2, 1, 1);
        Expression first = HigherOrder.array(call, 0);
        Expression second = HigherOrder.array(call, 1);
        Lambda lambda = call.lambda(0, HigherOrder.elementType(first), HigherOrder.elementType(second));
        return call.bind(
                ArrayLambdas.class, "zipElements", new ArrayType(lambda.type()), List.of(first, second, lambda));
    }

    public static Slice zipElements(
            @Sql("ANY") BinaryRow first, @Sql("ANY") BinaryRow second, Closure lambda, ArrayWriter out) {
        for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
            readOrNull(lambda.parameter(0), first, i);
            readOrNull(lambda.parameter(1), second, i);
            lambda.call().appendTo(out);
        }
        return out.slice();
    }

    static void readOrNull(Value into, BinaryRow array, int index) {
        if (index >= 0 && index < array.size()) {
            into.read(array, index);
        } else {
            into.setNull();
        }
    }

    private static Lambda indexed(Invocation call, Expression array) {
        DataType element = HigherOrder.elementType(array);
        return call.lambdas().get(0).names().size() == 2
                ? call.lambda(0, element, DataType.INT)
                : call.lambda(0, element);
    }

    private static Value apply(Closure lambda, BinaryRow array, int index) {
        lambda.parameter(0).read(array, index);
        if (lambda.arity() > 1) {
            lambda.parameter(1).setLong(index);
        }
        return lambda.call();
    }
}
