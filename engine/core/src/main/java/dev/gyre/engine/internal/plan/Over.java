package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.over.WindowCall;
import java.util.List;

/** The input columns, then one for each call. All calls share the partitioning and order. */
public record Over(Plan input, List<Expression> partitionBy, List<SortKey> orderBy, List<WindowCall> calls)
        implements Plan {
    public Over {
        partitionBy = List.copyOf(partitionBy);
        orderBy = List.copyOf(orderBy);
        calls = List.copyOf(calls);
    }

    @Override
    public StructType schema() {
        return Schemas.concat(
                input.schema().fields().stream(), calls.stream().map(call -> Schemas.field(call.function())));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Over(inputs.get(0), partitionBy, orderBy, calls);
    }
}
