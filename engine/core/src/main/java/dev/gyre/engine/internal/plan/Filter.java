package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** The rows for which the condition is true. */
public record Filter(Plan input, Expression condition) implements Plan {
    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Filter(inputs.get(0), condition);
    }
}
