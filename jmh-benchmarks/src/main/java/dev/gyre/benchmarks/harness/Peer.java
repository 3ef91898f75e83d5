package dev.gyre.benchmarks.harness;

import java.nio.file.Path;

/** An engine under measurement. It writes its outputs to {@link Probe#SINK}. */
public interface Peer {
    /** Starts the query and returns the hand-off. {@code scratch} is for checkpoints. */
    Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) throws Exception;

    /** Checkpoints completed so far, to show that they really ran. */
    default long checkpoints() throws Exception {
        return 0;
    }
}
