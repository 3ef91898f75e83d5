package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.runtime.ring.Arrivals;
import dev.gyre.engine.internal.runtime.ring.Events;

/** Takes a stream's {@linkplain Events#isUnwatchedRow unwatched rows} through the dataflow. */
interface RowRunner {
    /**
     * Runs such a row and those that follow it, and gives the index after them. It stops early if the query halts.
     *
     * @param first the sequence in the ring of the arrival with index 0
     */
    int run(Stage stage, Arrivals arrivals, long first, int index, int count);
}
