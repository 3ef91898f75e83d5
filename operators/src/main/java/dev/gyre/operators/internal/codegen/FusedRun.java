package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;

/** A compiled run of {@link Step}s. */
@FunctionalInterface
public interface FusedRun {
    /**
     * An operator for one thread. A row on which one of its own expressions fails goes to the context's {@link
     * RejectedRows}; what {@code next} throws passes through.
     */
    Operator create(RowContext context, Operator next);
}
