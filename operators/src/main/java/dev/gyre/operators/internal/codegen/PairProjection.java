package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;

/** Computes one row from two. For the missing side of an outer join, pass a row of nulls. */
public interface PairProjection {
    /** The result has bytes of its own, which are valid until the next call. */
    BinaryRow apply(BinaryRow left, BinaryRow right);
}
