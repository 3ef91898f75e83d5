package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Value;

/** Computes one value from a row, without writing a row. */
public interface Evaluator {
    /** The result may view the row's bytes, and is valid until the next call or until the row changes. */
    Value evaluate(BinaryRow row);
}
