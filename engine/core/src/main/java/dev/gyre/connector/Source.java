package dev.gyre.connector;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Input as a sequence of splits. The same contract serves every trigger and batch queries. One thread at a time calls
 * a source, and it may block on I/O; when the query stops, that thread is interrupted.
 *
 * <p>Gyre calls {@link #open}, then {@link #skip} for what earlier runs took, then {@link #positions}, then {@link
 * #discover} or {@link #await}, and {@link #read}, by turns.
 */
public interface Source extends AutoCloseable {
    /** What is read, such as {@code json:/data/in}. It ties the source to its progress across restarts. No secrets. */
    String identity();

    /** Connects, and fails if the input cannot be read. */
    default void open() throws IOException {}

    /** An earlier run took this split and those of its key before it, so {@link #discover} must not give them. */
    void skip(Split split);

    /**
     * Where the source stands at the start of a streaming query, as splits that hold no record. They are durable before
     * the start returns, and a later run is told to skip them. That fixes a position such as "the latest".
     */
    default List<Split> positions() throws IOException {
        return List.of();
    }

    /**
     * Whether the keys of its splits are partitions, which run side by side in event time. Under the continuous trigger
     * each then has a watermark of its own, from its first split or position on. A split with an empty extent says that
     * its partition is gone, and one with an empty key belongs to no partition.
     */
    default boolean partitioned() {
        return false;
    }

    /** From now on, discovers only what exists at this moment. Batch queries and {@code availableNow} call it once. */
    void limitToAvailable() throws IOException;

    /**
     * The next splits in reading order, as many as belong in one micro-batch; empty if there is nothing new. It looks
     * afresh whenever it has nothing left over from an earlier look, and does not wait for input.
     */
    List<Split> discover() throws IOException;

    /**
     * Tells from now on whether the source has given out all that it had at the last {@link #discover}. Without it, a
     * continuous query has caught up only when {@code discover} finds nothing, which a busy source may never allow.
     */
    default BooleanSupplier endOfLastLook() {
        return () -> false;
    }

    /** Whether it has {@link #await}, so that a continuous query need not poll it. */
    default boolean awaitable() {
        return false;
    }

    /**
     * The next splits, as soon as there are any, or none once the time is up. Unlike {@link #discover} it need not look
     * afresh, so it may miss input that is on its way.
     */
    default List<Split> await(Duration timeout) throws IOException {
        return discover();
    }

    /**
     * In the splits that it is asked to {@link #read} from now on, nothing reads these columns, so it may leave them null.
     * It must still give the same records, and refuse the same values. A later call replaces this one. For a changed query, a split that
     * is half read may be read again with other columns, also while the first reader is open.
     *
     * @return false if it gives whole rows all the same
     */
    default boolean ignoreColumns(Set<String> names) {
        return false;
    }

    /** Reads a split, which may come from an earlier run. */
    SplitReader read(Split split) throws IOException;

    /**
     * Whether {@link #read} would now give other records for a split of an earlier run, as for a file that has been corrected. Gyre asks
     * before it runs a micro-batch again, since it has no checksum of those rows.
     */
    default boolean hasChanged(Split split) throws IOException {
        return false;
    }

    /**
     * The index of a {@code BIGINT} column that rises from each record of a split to the next, or -1 if there is none.
     * With one, a split that a stop cut short is resumed by {@link #readAfter}, and not by counting its records again.
     * A source needs it if records can vanish from a split.
     */
    default int positionColumn() {
        return -1;
    }

    /** Reads the records of a split whose {@link #positionColumn} is greater than this. */
    default SplitReader readAfter(Split split, long position) throws IOException {
        throw new UnsupportedOperationException(identity() + " has no position column.");
    }

    /**
     * Whether a split gives the same records each time it is read. If so, the journal keeps only their count and
     * checksum; if not, it keeps the rows. {@link #open} may turn the answer to false.
     */
    default boolean replayable() {
        return true;
    }

    /** Whether it may become {@link #outgrown}. It is asked before {@link #open}. */
    default boolean mayGrow() {
        return false;
    }

    /**
     * Whether {@link #discover} has met input with columns that this source's schema lacks, and gives no more splits. Gyre
     * then ends the epoch, asks {@link Connector#schema} again, and restarts the query with the answer.
     */
    default boolean outgrown() {
        return false;
    }

    /** The end of all that it knows of, read or not, as text for progress reports, or null. Any thread may ask. */
    default @Nullable String latestOffset() {
        return null;
    }

    /** For each partition, or for the source as a whole, how many records, or files, it has yet to read. Any thread may ask. */
    default Map<String, Long> lag() {
        return Map.of();
    }

    /**
     * Why it is retrying, or null if it is not; see {@link Retry}. Any thread may ask. No secrets. If a static table's
     * source still has trouble after it has thrown, a running query takes the failure to be passing, and reads it again.
     */
    default @Nullable String trouble() {
        return null;
    }

    @Override
    default void close() throws IOException {}
}
