package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.RowEnd;
import dev.gyre.engine.internal.runtime.call.KeptReplies;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Where one stream enters the dataflow, with what the stage keeps of it. */
final class Inlet {
    private static final Template<RowRunner> ROWS =
            new Template<>(MethodHandles.lookup(), RowRunner.class, StreamRows.class);

    final int index;
    final StreamInfo info;
    final SplitLedger ledger;
    final BinaryRow row;
    Operator input;

    @Nullable
    KeptReplies replies;

    boolean overlaps;
    long rows;

    private boolean partitioned;
    private @Nullable RowRunner runner;

    Inlet(int index, StreamInfo info, SplitLedger ledger, Dataflow dataflow) {
        this.index = index;
        this.info = info;
        this.ledger = ledger;
        row = new BinaryRow(info.schema().size());
        connect(dataflow);
    }

    /** From now on each of the source's partitions has a watermark of its own. */
    void splitByPartition(Dataflow dataflow) {
        partitioned = true;
        connect(dataflow);
    }

    void connect(Dataflow dataflow) {
        input = dataflow.input(index);
        runner = null;
        overlaps = dataflow.lookaheads().overlaps(index);
        if (partitioned) {
            ledger.tellOfPartitions(dataflow.partitions(index));
        }
    }

    RowRunner runner(EventProcessor processor, Copies copies, @Nullable RowEnd rowEnd) {
        if (runner == null) {
            runner = copies.create(ROWS, "stream " + index, processor, this, rowEnd);
        }
        return runner;
    }

    /** Points {@link #row} at an event's row. */
    BinaryRow view(Entry event) {
        return row.wrap(event.buffer(), event.offset(), Events.rowBytes(event));
    }

    /** The number of rows since the last call. */
    long takeRows() {
        long count = rows;
        rows = 0;
        return count;
    }

    /** Where its row at a position of the query's input came from, in a user's terms. */
    String place(String position) {
        return ledger.last() != null ? ledger.place() : position + " of " + info.key();
    }
}
