package dev.gyre.engine.internal.runtime.source;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Publisher;
import dev.gyre.engine.internal.runtime.table.StaticTables;
import java.io.IOException;

/**
 * Lets each micro-batch see the latest static tables. The rows of an {@code Input} are joined as they come, so a batch's
 * first sender looks for new versions before its row goes in, as the trigger does before it reads the sources. They take
 * turns on the tables' monitor, so that swaps reach the ring in the order in which they were built.
 */
final class BatchTables {
    private final StaticTables tables;
    private final Intake intake;
    private final Lifecycle lifecycle;
    private final Publisher publisher = new Publisher();

    BatchTables(StaticTables tables, Driving driving) {
        this.tables = tables;
        intake = driving.intake();
        lifecycle = driving.lifecycle();
    }

    /** The next row that is sent begins a batch. */
    void expectBatch() {
        if (!tables.joined().isEmpty()) {
            intake.ticker().beforeNextRow(this::refreshForSender);
        }
    }

    private void refreshForSender() {
        synchronized (tables) {
            try {
                Entry swap = lifecycle.stopping()
                        ? null
                        : tables.refresh(tables.joined(), intake.scheduler().nowMicros());
                if (swap != null) {
                    publisher.post(intake, swap);
                }
                intake.ticker().prepared();
            } catch (IOException | RuntimeException e) {
                lifecycle.fail(e);
                throw lifecycle.refusal();
            }
        }
    }
}
