package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;

/** Computes one row from another. */
public interface Projection {
    /** The result has bytes of its own, which are valid until the next call. */
    BinaryRow apply(BinaryRow row);
}
