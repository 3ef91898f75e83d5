package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.runtime.agent.Agent;
import java.util.concurrent.TimeUnit;

/**
 * Says when the next row must be preceded by a tick. So the clock is fresh for every row, and yet an idle query is sent
 * nothing.
 */
public final class Ticker {
    private static final long BUSY_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int BUSY_PERIODS = 50;

    private volatile boolean due = true;
    private int unusedPeriods = BUSY_PERIODS;

    public boolean due() {
        return due;
    }

    /** A tick has been published. Only now may other rows go ahead without one. */
    void ticked() {
        due = false;
    }

    /** Asks for a tick, and gives the time until the next call. One thread calls it. */
    public long expire() {
        unusedPeriods = due ? Math.min(BUSY_PERIODS, unusedPeriods + 1) : 0;
        due = true;
        return unusedPeriods < BUSY_PERIODS ? BUSY_PERIOD_NANOS : Agent.DEFAULT_IDLE_NANOS;
    }
}
