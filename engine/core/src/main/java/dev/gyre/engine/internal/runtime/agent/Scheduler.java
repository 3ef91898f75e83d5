package dev.gyre.engine.internal.runtime.agent;

import java.util.function.Consumer;

/** One query's threads and clocks. */
public interface Scheduler {
    /** A running agent. */
    interface Worker {
        /** Lets the step at hand finish, and then closes the agent. */
        void stop();

        void interrupt();

        boolean finished();
    }

    /** Runs an agent until it is stopped or throws. A step may wait only for agents that were started before it. */
    Worker start(String name, Agent agent, Doorbell bell, WaitStrategy waiting, Consumer<Throwable> onFailure);

    /** Whether the caller is one of the agents. */
    boolean onOwnThread();

    /** Lets others work before the caller tries again, and for longer the more attempts have failed. */
    void pause(int attempt);

    /** The same for room in a ring, which comes at once or in large parts, and whose reader has much to do meanwhile. */
    default void pauseForRoom(int attempt) {
        pause(attempt);
    }

    /** Sleeps for at most so long, or until the thread is unparked. */
    void park(long nanos);

    /** For durations. */
    long nanoTime();

    /** Microseconds since 1970. */
    long nowMicros();
}
