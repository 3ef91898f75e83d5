package dev.gyre.operators.internal.codegen;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.row.BinaryRow;

/** What a compiled {@link FusedRun} extends. Its {@code onRow} is generated, so that the JIT sees only one successor. */
public abstract class FusedOperator extends Generated implements Operator {
    protected Operator next = row -> {};

    private StructType schema = new StructType();
    private RejectedRows rejected = RejectedRows.FAIL;

    final Operator connect(StructType input, RowContext context, Operator successor) {
        schema = input;
        rejected = context.rejected();
        next = successor;
        return this;
    }

    protected final void reject(BinaryRow row, DataException failure) {
        rejected.onError(schema, row, failure);
    }
}
