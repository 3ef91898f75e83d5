package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;

/** A condition on a row. Null counts as false. */
public interface RowPredicate {
    boolean test(BinaryRow row);
}
