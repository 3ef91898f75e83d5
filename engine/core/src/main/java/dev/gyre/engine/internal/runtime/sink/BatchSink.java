package dev.gyre.engine.internal.runtime.sink;

import dev.gyre.api.Row;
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

    private final String destination;
    private final Receiver receiver;
    private final boolean eager;
    private List<BinaryRow> rows = new ArrayList<>();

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
        rows.add(RowView.binary(row).copy());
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
        receiver.accept(batch, batchId);
    }
}
