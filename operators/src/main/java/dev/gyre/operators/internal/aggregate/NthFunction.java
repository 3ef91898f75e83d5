package dev.gyre.operators.internal.aggregate;

import dev.gyre.operators.internal.aggregate.collect.Nth;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** The aggregate behind {@code nth_value}, and behind {@code lag} and {@code lead} that ignore nulls. SQL has no name for it. */
public final class NthFunction {
    private NthFunction() {}

    public static AggregateCall call(Expression value, long n, boolean fromEnd, boolean ignoreNulls) {
        String name = (fromEnd ? "nth_last_" : "nth_") + n;
        AggregateFunction function = AggregateFunction.declare(
                name,
                "value",
                "The value of the nth row.",
                request -> AggregateFunction.Typed.nullable(value.type(), value),
                binding -> {
                    if (ignoreNulls) {
                        binding.skipNulls(binding.argument(0));
                    }
                    return new Nth(binding.operand(binding.argument(0)), n, fromEnd);
                });
        return new AggregateCall(
                name, List.of(value), false, ignoreNulls, null, value.type(), true, List.of(), function);
    }
}
