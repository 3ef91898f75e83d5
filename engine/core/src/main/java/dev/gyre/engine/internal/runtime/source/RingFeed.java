package dev.gyre.engine.internal.runtime.source;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Publisher;
import dev.gyre.operators.internal.row.BinaryRow;
import java.io.IOException;
import java.util.List;

/** Takes what a source reads to the input ring. */
final class RingFeed implements SplitCursor.Receiver {
    private final Driving driving;
    private final Intake intake;
    private final Publisher publisher = new Publisher();
    private final boolean ticking;
    private long eventSequence;

    /** A micro-batch has one time, so its rows are not ticked. */
    RingFeed(Driving driving, boolean ticking) {
        this.driving = driving;
        intake = driving.intake();
        this.ticking = ticking;
    }

    @Override
    public boolean onRow(int tag, BinaryRow row) {
        return publisher.postRow(intake, tag, row, ticking);
    }

    @Override
    public boolean onEvent(Entry event) {
        eventSequence = publisher.post(intake, event);
        return eventSequence >= 0;
    }

    /** Has a source skip what the query does not read, and tells whether the ring takes more. An open split is opened again. */
    boolean skipUnread(SplitCursor cursor) throws IOException {
        if (!cursor.skip(driving.unreadColumns(cursor))) {
            return true;
        }
        cursor.reopen();
        return onEvent(cursor.skipping());
    }

    /** Announces a split and opens it. */
    boolean begin(SplitCursor cursor, Split split) throws IOException {
        cursor.begin(split);
        return onEvent(Events.of(cursor.stream(), split));
    }

    /** Passes on at most so many records of the open split, and tells whether the ring takes more. */
    boolean pump(SplitCursor cursor, long most) throws IOException {
        if (!cursor.pump(most, driving.forgiving(), this)) {
            return false;
        }
        Receipts receipts = driving.receipts(cursor);
        if (receipts != null && !cursor.isOpen()) {
            receipts.add(cursor.split(), cursor.recordsAtEnd(), eventSequence);
        }
        return true;
    }

    /** Passes on the rest of the open split, if there is one. */
    boolean finish(SplitCursor cursor) throws IOException {
        return !cursor.isOpen() || pump(cursor, Long.MAX_VALUE);
    }

    boolean read(SplitCursor cursor, List<Split> splits) throws IOException {
        for (Split split : splits) {
            if (!begin(cursor, split) || !finish(cursor)) {
                return false;
            }
        }
        return true;
    }
}
