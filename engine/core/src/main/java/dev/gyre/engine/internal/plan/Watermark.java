package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import java.util.List;
import java.util.UUID;

/**
 * Declares a column to be the event time. It passes every row on.
 *
 * @param declaration is the same in all copies of one declaration, as for the two sides of a self-join. They keep one
 *     watermark between them, even when different filters are moved before them.
 */
public record Watermark(Plan input, int column, long delayMicros, UUID declaration) implements Plan {
    public Watermark(Plan input, int column, long delayMicros) {
        this(input, column, delayMicros, UUID.randomUUID());
    }

    /** This declaration, on a column of another input. */
    public Watermark over(Plan otherInput, int otherColumn) {
        return new Watermark(otherInput, otherColumn, delayMicros, declaration);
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
        return over(inputs.get(0), column);
    }
}
