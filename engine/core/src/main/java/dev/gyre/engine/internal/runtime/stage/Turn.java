package dev.gyre.engine.internal.runtime.stage;

import java.util.concurrent.atomic.AtomicLong;

/** The right to run the stage, which inline senders and the stage's own thread take by turns. */
final class Turn {
    private static final long FREE = 0;
    private static final long RETIRED = -1;

    private final AtomicLong holder = new AtomicLong(FREE);

    boolean tryTake() {
        return holder.getOpaque() == FREE
                && holder.compareAndSet(FREE, Thread.currentThread().getId());
    }

    void release() {
        holder.setRelease(FREE);
    }

    boolean heldByCaller() {
        return holder.getPlain() == Thread.currentThread().getId();
    }

    /** Takes it for good, if it is free. */
    boolean tryRetire() {
        return holder.get() == RETIRED || holder.compareAndSet(FREE, RETIRED);
    }
}
