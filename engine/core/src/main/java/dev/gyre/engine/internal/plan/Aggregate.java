package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** A row for each group: its keys, then its aggregates. Without keys there is always one group. */
public record Aggregate(Plan input, List<Expression> keys, List<AggregateCall> calls) implements Plan {
    public Aggregate {
        keys = List.copyOf(keys);
        calls = List.copyOf(calls);
    }

    @Override
    public StructType schema() {
        return Schemas.concat(
                keys.stream().map(key -> Schemas.field(key.sql(), key)),
                calls.stream().map(Schemas::field));
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Aggregate(inputs.get(0), keys, calls);
    }
}
