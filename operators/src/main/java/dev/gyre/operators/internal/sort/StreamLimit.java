package dev.gyre.operators.internal.sort;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.StoredLongs;

/** {@code LIMIT} on a stream: the first rows of all time or, in complete mode, of each batch. */
public final class StreamLimit implements StatefulOperator {
    private final long limit;
    private final boolean eachBatch;
    private final StoredLongs stored;
    private final Operator next;
    private long passed;

    public StreamLimit(long limit, boolean eachBatch, OperatorContext context, Operator next) {
        this.limit = limit;
        this.eachBatch = eachBatch;
        this.stored = new StoredLongs(context.state(), context.tableName("passed"));
        this.next = next;
        this.passed = eachBatch ? 0 : stored.get(0, 0);
    }

    @Override
    public void onRow(BinaryRow row) {
        if (passed < limit) {
            passed++;
            next.onRow(row);
        }
    }

    @Override
    public void onBatchEnd() {
        if (eachBatch) {
            passed = 0;
        }
    }

    @Override
    public void flushState() {
        stored.save(passed);
    }

    @Override
    public long stateRows() {
        return 1;
    }

    @Override
    public long stateBytes() {
        return Long.BYTES;
    }
}
