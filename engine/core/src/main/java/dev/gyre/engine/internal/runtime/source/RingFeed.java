package dev.gyre.engine.internal.runtime.source;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Publisher;
import dev.gyre.operators.internal.row.BinaryRow;
import java.io.IOException;

/** Takes what a source reads to the input ring. */
final class RingFeed implements SplitCursor.Receiver {
    private final Intake intake;
    private final Publisher publisher = new Publisher();
    private final boolean ticking;

    /** A micro-batch has one time, so its rows are not ticked. */
    RingFeed(Intake intake, boolean ticking) {
        this.intake = intake;
        this.ticking = ticking;
    }

    @Override
    public boolean onRow(int tag, BinaryRow row) {
        return publisher.postRow(intake, tag, row, ticking);
    }

    @Override
    public boolean onEvent(Entry event) {
        return publisher.post(intake, event) >= 0;
    }

    /** Announces a split and opens it. */
    boolean begin(SplitCursor cursor, Split split) throws IOException {
        cursor.begin(split);
        return onEvent(Events.of(cursor.stream(), split));
    }
}
