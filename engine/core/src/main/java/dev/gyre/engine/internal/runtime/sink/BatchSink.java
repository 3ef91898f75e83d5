package dev.gyre.engine.internal.runtime.sink;

import dev.gyre.api.Row;
import dev.gyre.checkpoint.internal.memory.HeapShare;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayList;
import java.util.List;

/** Keeps rows on the heap until their batch ends, and then hands them over together. */
public final class BatchSink implements Sink {
    /** Takes a batch, which is its own from then on. */
    public interface Receiver {
        void accept(List<BinaryRow> rows, long batchId);
    }

    /** About what a copied row, its buffer and its array take beside the bytes. */
    private static final int ROW_OVERHEAD_BYTES = 96;

    private final String destination;
    private final Receiver receiver;
    private final boolean eager;
    private List<BinaryRow> rows = new ArrayList<>();
    private long heldBytes;

    /** An eager one also hands over what it has whenever no more rows are waiting, with the batch id -1. */
    public BatchSink(String destination, boolean eager, Receiver receiver) {
        this.destination = destination;
        this.eager = eager;
        this.receiver = receiver;
    }

    @Override
    public String destination() {
        return destination;
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        return HeldOutput.NOTHING;
    }

    @Override
    public void write(Row row, OutputNumber number) {
        BinaryRow bytes = RowView.binary(row);
        heldBytes += heapBytes(bytes);
        HeapShare.require(heldBytes, "The rows of one batch", "Use foreach or smaller batches");
        rows.add(bytes.copy());
    }

    @Override
    public void flush() {
        if (eager) {
            endBatch(-1);
        }
    }

    @Override
    public void endBatch(long batchId) {
        List<BinaryRow> batch = rows;
        rows = new ArrayList<>();
        heldBytes = 0;
        receiver.accept(batch, batchId);
    }

    static long heapBytes(BinaryRow row) {
        return ROW_OVERHEAD_BYTES + (long) row.length();
    }
}
