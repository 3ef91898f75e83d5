package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.RowContext;

/** A generated class. Instances keep scratch memory, so each thread makes its own. */
@FunctionalInterface
public interface Compiled<T> {
    T create(RowContext context);
}
