package dev.gyre.engine.internal.runtime.agent;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Wakes an agent's thread. Ringing costs one read unless that thread is asleep. */
public final class Doorbell {
    private volatile @Nullable Thread sleeper;

    /** Call it after a volatile write or a fence that makes the new work visible. */
    public void ring() {
        Thread thread = sleeper;
        if (thread != null) {
            sleeper = null;
            LockSupport.unpark(thread);
        }
    }

    /** From here on a ring is heard. The thread must look for work once more before it parks. */
    void listen() {
        sleeper = Thread.currentThread();
    }

    void stopListening() {
        sleeper = null;
    }
}
