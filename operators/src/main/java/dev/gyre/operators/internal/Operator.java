package dev.gyre.operators.internal;

import dev.gyre.operators.internal.row.BinaryRow;

/** One step on a row's way. It runs on its partition's thread, and hands its results to the next step at once. */
@FunctionalInterface
public interface Operator {
    /** Takes a row that is valid only during the call, and must be left as it is. */
    void onRow(BinaryRow row);
}
