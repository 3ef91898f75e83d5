package dev.gyre.engine.internal.plan;

import dev.gyre.api.StatefulProcessor;
import dev.gyre.api.StructType;
import dev.gyre.api.TimeMode;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a user's processor emits for the rows of each key.
 *
 * @param rowColumns how many of the input's columns the processor sees. The others are the key.
 */
public record ProcessWithState(
        Plan input, int rowColumns, Supplier<? extends StatefulProcessor> processors, TimeMode mode, StructType schema)
        implements Plan {
    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new ProcessWithState(inputs.get(0), rowColumns, processors, mode, schema);
    }
}
