package dev.gyre.connector;

import java.io.IOException;
import java.util.List;

/**
 * Input as a sequence of splits. The same contract serves every trigger and batch queries. One thread at a time calls
 * a source, and it may block on I/O; when the query stops, that thread is interrupted.
 *
 * <p>Gyre calls {@link #open}, then {@link #skip} for what earlier runs took, then {@link #discover} and {@link #read}
 * by turns.
 */
public interface Source extends AutoCloseable {
    /** What is read, such as {@code json:/data/in}. It ties the source to its progress across restarts. No secrets. */
    String identity();

    /** Connects, and fails if the input cannot be read. */
    default void open() throws IOException {}

    /** An earlier run took this split and those of its key before it, so {@link #discover} must not give them. */
    void skip(Split split);

    /** From now on, discovers only what exists at this moment. Batch queries and {@code availableNow} call it once. */
    void limitToAvailable() throws IOException;

    /**
     * The next splits in reading order, as many as belong in one micro-batch; empty if there is nothing new. It looks
     * afresh whenever it has nothing left over from an earlier look, and does not wait for input.
     */
    List<Split> discover() throws IOException;

    /** Reads a split, which may come from an earlier run. */
    SplitReader read(Split split) throws IOException;

    /**
     * Whether a split gives the same records each time it is read. If so, the journal keeps only their count and
     * checksum; if not, it keeps the rows.
     */
    default boolean replayable() {
        return true;
    }

    @Override
    default void close() throws IOException {}
}
