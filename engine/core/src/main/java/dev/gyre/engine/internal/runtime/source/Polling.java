package dev.gyre.engine.internal.runtime.source;

import dev.gyre.engine.internal.runtime.agent.Agent;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import java.util.concurrent.TimeUnit;

/** How long to wait before looking for input again: briefly while it flows, and longer the longer none has come. */
final class Polling {
    private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int SLOWDOWN = 8;

    private final Scheduler scheduler;
    private long foundNanos;

    Polling(Scheduler scheduler) {
        this.scheduler = scheduler;
        found();
    }

    void found() {
        foundNanos = scheduler.nanoTime();
    }

    long idleNanos() {
        long quiet = scheduler.nanoTime() - foundNanos;
        return Math.max(SHORTEST_NANOS, Math.min(Agent.DEFAULT_IDLE_NANOS, quiet / SLOWDOWN));
    }
}
