package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import java.util.List;

/** Declares a column to be the event time. It passes every row on. */
public record Watermark(Plan input, int column, long delayMicros) implements Plan {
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
        return new Watermark(inputs.get(0), column, delayMicros);
    }
}
