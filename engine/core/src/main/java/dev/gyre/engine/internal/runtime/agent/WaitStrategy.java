package dev.gyre.engine.internal.runtime.agent;

import java.util.concurrent.TimeUnit;

/** What a thread does while it has nothing to do. */
public enum WaitStrategy {
    /** Spins briefly, then parks. */
    BACKOFF(TimeUnit.MICROSECONDS.toNanos(50)),
    SPIN(Long.MAX_VALUE),
    BLOCK(0);

    private final long spinNanos;

    WaitStrategy(long spinNanos) {
        this.spinNanos = spinNanos;
    }

    public long spinNanos() {
        return spinNanos;
    }
}
