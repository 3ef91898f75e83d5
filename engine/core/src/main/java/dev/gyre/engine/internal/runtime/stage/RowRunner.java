package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.runtime.ring.Events;

/** Takes a stream's {@linkplain Events#isPlainRow plain rows} through the dataflow. */
interface RowRunner {
    /**
     * Runs the row that the stream views, and those that follow at even steps, and gives their number. It stops early if the query
     * halts.
     *
     * @param first the first row's sequence in the ring
     */
    int run(Stage stage, long first, int count, int stride);
}
