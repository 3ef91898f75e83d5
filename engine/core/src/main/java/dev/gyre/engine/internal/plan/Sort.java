package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;

/** The rows in order. Ties keep the order in which they came. */
public record Sort(Plan input, List<SortKey> keys) implements Plan {
    public Sort {
        keys = List.copyOf(keys);
    }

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
        return new Sort(inputs.get(0), keys);
    }
}
