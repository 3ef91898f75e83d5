package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/**
 * What a {@code GROUP BY} computes.
 *
 * @param keys without the window, if the operator makes that itself
 * @param windowField where among the keys the output has that window, or {@link #NO_WINDOW}
 * @param stateNames for each call, a name that is the same wherever the same is computed
 */
public record Grouping(
        StructType input, List<Expression> keys, int windowField, List<AggregateCall> calls, List<String> stateNames) {
    public static final int NO_WINDOW = -1;

    public Grouping {
        keys = List.copyOf(keys);
        calls = List.copyOf(calls);
        stateNames = List.copyOf(stateNames);
    }

    public StructType keySchema() {
        return new StructType(
                keys.stream().map(key -> new StructField(key.sql(), key.type())).toList());
    }
}
