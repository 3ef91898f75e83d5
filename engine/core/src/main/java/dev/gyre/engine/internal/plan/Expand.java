package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** Each row once for each projection, as grouping sets need it. */
public record Expand(Plan input, List<List<Expression>> projections, StructType schema) implements Plan {
    public Expand {
        projections = List.copyOf(projections);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Expand(inputs.get(0), projections, schema);
    }
}
