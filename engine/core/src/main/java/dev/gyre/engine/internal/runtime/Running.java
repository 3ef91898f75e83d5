package dev.gyre.engine.internal.runtime;

import dev.gyre.engine.internal.runtime.recovery.Committer;
import dev.gyre.engine.internal.runtime.source.Barriers;
import dev.gyre.engine.internal.runtime.source.Demand;
import dev.gyre.engine.internal.runtime.stage.EventProcessor;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Stage;
import dev.gyre.engine.internal.runtime.stage.Ticker;
import org.jspecify.annotations.Nullable;

/** The parts of a query that exist from the end of its recovery until it has ended. */
record Running(
        Intake intake,
        Stage stage,
        Ticker ticker,
        EventProcessor processor,
        Barriers barriers,
        Committer committer,
        Demand demand) {
    /** Changes for as long as the query gets anything done. */
    long activity() {
        return processor.nextPosition()
                + committer.steps()
                + committer.sinks().stream()
                        .mapToLong(sink -> sink.writer().steps())
                        .sum();
    }

    /** Why senders are being held back, or null. */
    @Nullable
    String backPressure() {
        return committer.sinks().stream()
                .filter(sink -> sink.writer().backlog().full())
                .map(sink -> "the sink %s is %d bytes behind"
                        .formatted(
                                sink.writer().destination(),
                                sink.writer().backlog().bytes()))
                .findFirst()
                .orElse(intake.ring().heldBecause());
    }
}
