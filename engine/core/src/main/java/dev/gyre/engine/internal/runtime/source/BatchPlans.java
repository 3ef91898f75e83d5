package dev.gyre.engine.internal.runtime.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.Journal;
import dev.gyre.checkpoint.internal.journal.JournalRecords;
import dev.gyre.engine.internal.runtime.ring.InputRing;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a query that can read all its input again records each micro-batch before it runs. Its trigger is then the
 * ring's only publisher, so it knows the position at which the batch will begin.
 */
public final class BatchPlans {
    private final @Nullable Journal journal;
    private final Generation generation;
    private final InputRing ring;

    public BatchPlans(@Nullable Journal journal, Generation generation, InputRing ring) {
        this.journal = journal;
        this.generation = generation;
        this.ring = ring;
    }

    public boolean recording() {
        return generation.keeping() == Generation.Keeping.PLANS;
    }

    /** Durably records the events that are about to be published. */
    public void record(List<Entry> events) throws IOException {
        JournalRecords.Builder plan = new JournalRecords.Builder();
        events.forEach(plan::add);
        requireNonNull(journal).putPlan(generation.number(), generation.firstPosition() + ring.claimed() + 1, plan);
    }
}
