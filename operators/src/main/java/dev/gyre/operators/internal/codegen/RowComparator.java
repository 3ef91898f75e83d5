package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;

/** Orders rows of one schema. */
public interface RowComparator {
    int compare(BinaryRow left, BinaryRow right);
}
