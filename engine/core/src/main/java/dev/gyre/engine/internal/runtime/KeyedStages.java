package dev.gyre.engine.internal.runtime;

import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.dataflow.parallel.LaneHost;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.agent.WaitStrategy;
import java.util.function.IntSupplier;

/** Runs the lanes of a parallel dataflow as agents of its query. */
final class KeyedStages implements LaneHost {
    private final Query query;
    private final Crew crew;
    private final WaitStrategy waiting;

    KeyedStages(QuerySpec spec, PhysicalPlan plan, Query query, Crew crew) {
        this.query = query;
        this.crew = crew;
        // A lane that spins without a core of its own takes one from the stage that feeds it.
        waiting = plan.lanes() < Runtime.getRuntime().availableProcessors()
                ? spec.options().waitStrategy()
                : WaitStrategy.BLOCK;
    }

    @Override
    public Runnable start(IntSupplier step) {
        Doorbell bell = new Doorbell();
        crew.start("keyed", step::getAsInt, bell, waiting);
        return bell::ring;
    }

    @Override
    public void pause(int attempt) {
        query.lifecycle().checkNotHalted();
        query.scheduler().pause(attempt);
    }
}
