package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import java.util.List;

/** {@code LIMIT} and {@code OFFSET}: at most {@code count} rows, after the first {@code skipped}. */
public record Take(Plan input, long skipped, long count) implements Plan {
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
        return new Take(inputs.get(0), skipped, count);
    }
}
