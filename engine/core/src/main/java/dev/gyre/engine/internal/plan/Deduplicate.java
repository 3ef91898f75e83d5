package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import java.util.List;

/** The first row for each value of some columns. */
public record Deduplicate(Plan input, List<Integer> columns, boolean withinWatermark) implements Plan {
    public Deduplicate {
        columns = List.copyOf(columns);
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
        return new Deduplicate(inputs.get(0), columns, withinWatermark);
    }
}
