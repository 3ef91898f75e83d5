package dev.gyre.operators.internal.window;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of one batch, and gives them back by time and then by arrival. Each is a timer, so they can spill.
 *
 * <pre>
 * key | row | its number in the batch: 8 |
 * </pre>
 */
final class RowsByTime {
    private final TimerQueue queue;
    private final SliceBuilder key = new SliceBuilder(Integer.MAX_VALUE);
    private final BinaryRow row;

    RowsByTime(StructType schema, OperatorContext context) {
        queue = context.state().timers(context.tableName("batch"));
        row = new BinaryRow(schema.size());
    }

    void add(long time, BinaryRow added) {
        key.clear().append(added.buffer(), added.offset(), added.length()).appendLong(queue.rows());
        queue.schedule(time, key.buffer(), 0, key.length());
    }

    /** Removes the earliest row, which is valid until the next call. */
    @Nullable
    BinaryRow poll() {
        return queue.poll(Long.MAX_VALUE) ? row.wrap(queue.key(), 0, queue.key().capacity() - Long.BYTES) : null;
    }
}
