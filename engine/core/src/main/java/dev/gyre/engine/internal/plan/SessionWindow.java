package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** Each row with its own session as a last column. An aggregate with that key merges those that touch. */
public record SessionWindow(Plan input, Expression time, Expression gapMicros) implements Plan {
    @Override
    public StructType schema() {
        return input.schema().add("session_window", TimeWindow.type(time.type()), false);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new SessionWindow(inputs.get(0), time, gapMicros);
    }
}
