package dev.gyre.engine.internal.plan;

import dev.gyre.api.StatefulProcessor;
import dev.gyre.api.StructType;
import dev.gyre.api.TimeMode;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a user's processor emits for the rows of each key.
 *
 * @param key the names and types of the {@code keys}
 */
public record ProcessWithState(
        Plan input,
        List<Expression> keys,
        StructType key,
        Supplier<? extends StatefulProcessor> processors,
        TimeMode mode,
        StructType schema)
        implements Plan {
    public ProcessWithState {
        keys = List.copyOf(keys);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new ProcessWithState(inputs.get(0), keys, key, processors, mode, schema);
    }
}
