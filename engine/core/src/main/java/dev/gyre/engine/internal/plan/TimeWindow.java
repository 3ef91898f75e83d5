package dev.gyre.engine.internal.plan;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** Each row once for each window that holds its time, with that window as a last column. */
public record TimeWindow(Plan input, Expression time, long lengthMicros, long slideMicros, long offsetMicros)
        implements Plan {
    /** The type of a window over times of this type. */
    public static StructType type(DataType time) {
        return new StructType().add("start", time).add("end", time);
    }

    @Override
    public StructType schema() {
        return input.schema().add("window", type(time.type()), false);
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new TimeWindow(inputs.get(0), time, lengthMicros, slideMicros, offsetMicros);
    }
}
