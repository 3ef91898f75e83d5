package dev.gyre.engine.internal.dataflow.parallel;

import java.util.function.IntSupplier;

/** Lends a dataflow the threads of its lanes. */
public interface LaneHost {
    /** Starts no thread, so that the driver does all the work. */
    LaneHost NONE = new LaneHost() {
        @Override
        public Runnable start(IntSupplier step) {
            return () -> {};
        }

        @Override
        public void pause(int attempt) {
            Thread.onSpinWait();
        }
    };

    /** Has a thread repeat a step, which tells how much it did. Gives what wakes that thread. */
    Runnable start(IntSupplier step);

    /** Lets others work while the stage waits for a lane, and throws if the query has ended. */
    void pause(int attempt);
}
