package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;

/** A condition on two rows. Null counts as false. */
public interface PairPredicate {
    boolean test(BinaryRow left, BinaryRow right);
}
