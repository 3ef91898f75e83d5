package dev.gyre.operators.internal.join;

import dev.gyre.operators.internal.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A part of a join's condition that an index can answer: {@code tableStart <= rowAtLeast} and
 * {@code tableEnd >= rowAtMost}. Each expression is over its own side's row, and either pair may be missing. The index
 * only narrows the search, so whether an end is inclusive is left to the whole condition.
 */
public record RangeCondition(
        @Nullable Expression tableStart,
        @Nullable Expression rowAtLeast,
        @Nullable Expression tableEnd,
        @Nullable Expression rowAtMost) {
    public static final RangeCondition NONE = new RangeCondition(null, null, null, null);

    public boolean isEmpty() {
        return tableStart == null && tableEnd == null;
    }
}
