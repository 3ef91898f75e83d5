package dev.gyre.operators.internal.stateful;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.row.BinaryRow;

/**
 * Where an operator sends the rows that it cannot use. Every operator guards itself, in this shape:
 *
 * <pre>
 * try {
 *     evaluate the expressions, changing no state
 * } catch (DataException error) {
 *     guard.reject(row, error);
 *     return;
 * }
 * change the state, and emit
 * </pre>
 *
 * So a row that fails has no effect here and keeps its effect on earlier operators. And since the next operator guards
 * itself too, it throws only when the query is failing: an emission of many rows is never cut short by one of them.
 */
public final class RowGuard {
    private final StructType schema;
    private final RowContext context;
    private final OperatorCounters counters;

    public RowGuard(StructType schema, RowContext context, OperatorCounters counters) {
        this.schema = schema;
        this.context = context;
        this.counters = counters;
    }

    /** An expression failed on this row. Returns if the query goes on without the row, and throws if not. */
    public void reject(BinaryRow row, DataException error) {
        context.rejected().onError(schema, row, error);
    }

    /** The row at hand is behind the watermark, and is used all the same. */
    public void markLate() {
        counters.countLate();
        context.markLate();
    }

    /** This row is behind the watermark, and goes no further. */
    public void dropLate(BinaryRow row) {
        markLate();
        counters.countDroppedLate();
        context.rejected().onDroppedLate(schema, row);
    }
}
