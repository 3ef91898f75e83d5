package dev.gyre.engine.internal.runtime.source;

import dev.gyre.engine.internal.runtime.agent.Agent;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import java.util.concurrent.TimeUnit;

/** How long to wait before looking for input again: briefly while it flows, and longer the longer none has come. A
 * look that is costly, as at a folder of many files, is taken so seldom that an idle query still costs next to nothing. */
final class Polling {
    private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int SLOWDOWN = 8;
    private static final int REST_PER_LOOK = 300;

    private final Scheduler scheduler;
    private long foundNanos;
    private long lastLookNanos;
    private long lookNanos;

    Polling(Scheduler scheduler) {
        this.scheduler = scheduler;
        found();
    }

    void found() {
        foundNanos = scheduler.nanoTime();
    }

    /** A look that began at this time is over. One that is slow only once has met a pause, or had work to do. */
    void lookedSince(long startNanos) {
        long took = scheduler.nanoTime() - startNanos;
        lookNanos = Math.min(took, lastLookNanos);
        lastLookNanos = took;
    }

    long idleNanos() {
        long quiet = scheduler.nanoTime() - foundNanos;
        long longest = Math.max(Agent.DEFAULT_IDLE_NANOS, Math.min(LONGEST_NANOS, REST_PER_LOOK * lookNanos));
        return Math.max(SHORTEST_NANOS, Math.min(longest, quiet / SLOWDOWN));
    }
}
