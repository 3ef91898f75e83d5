package dev.gyre.engine.internal.dataflow;

import dev.gyre.checkpoint.internal.state.StateSnapshot;
import dev.gyre.operators.internal.Operator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's operators, wired from its streams to its outputs. It has no thread, clock or I/O, and keeps all that a
 * restart needs in its state store: its output depends only on the calls made here and on its {@code RowContext}.
 */
public interface Dataflow extends AutoCloseable {
    /** The watermark of a query that declares none. */
    long NO_WATERMARK = Long.MIN_VALUE;

    /** Where the rows of one of the plan's streams enter, whole. What a row produces at once comes out in the call. */
    Operator input(int stream);

    /** Gives each partition of a stream a watermark of its own. It is asked once, before the first row or tick. */
    Partitions partitions(int stream);

    /** Where to show the rows that are about to enter. Whether and when that is done changes no answer. */
    Lookaheads lookaheads();

    /** Under the continuous trigger, follows every row: moves the watermark, and emits what that releases. */
    void endRow();

    /** What {@link #endRow} does, for a driver to call directly, or null if that is nothing. */
    default @Nullable RowEnd rowEnd() {
        return this::endRow;
    }

    /** Null unless the rows of its one stream can be taken in runs. Whether they are changes no answer. */
    default @Nullable QuietRuns quietRuns() {
        return null;
    }

    /** The context's clock has moved. Idle inputs and processing-time timers act on it. */
    void onTick();

    /** Stands for the first {@link #onTick} after a start, so that the time without a query is no input's silence. */
    void onResume();

    /** Whether ticks can change the output. If not, an idle query is sent none. */
    boolean needsTicks();

    /**
     * Ends a micro-batch or, under the continuous trigger, an epoch. After it, and after {@link #flushState}, the store
     * holds everything.
     */
    void endBatch();

    /** Whether, under the continuous trigger, the end of an epoch without rows may emit something. */
    boolean emitsPerEpoch();

    /** Whether a micro-batch without data would emit or expire something, as after a move of the watermark. */
    boolean needsAnotherBatch();

    /** Writes to the state store whatever is cached outside it. Precedes every snapshot, and takes constant time. */
    void flushState();

    /** Marks the state of each of its stores, for an epoch. */
    List<StateSnapshot> snapshot();

    /** Puts a version of a static side in place, between two rows, and takes over the duty to close it. */
    void swap(int staticSide, StaticTable table);

    /** A bounded step of housekeeping that changes no answer. Returns how much it did. */
    int doWork();

    /** The query's watermark. Any thread may ask. */
    long watermarkMicros();

    /** The times that the first watermark has seen since the last call, if any. It follows {@link #endBatch}. */
    Optional<EventTimes> takeEventTimes();

    /** The stream whose watermark is the lowest, or -1. Any thread may ask. */
    int slowestStream();

    /** The stateful operators' counters, in the order of the rows' way. Any thread may ask. */
    List<OperatorProgress> progress();

    /**
     * Follows {@link #flushState}, and leaves the state to the dataflow of a changed query. Only {@link #close} may follow, which any
     * thread may then call.
     */
    void retire();

    @Override
    void close();

    /** The least, the greatest and the mean of some times. */
    record EventTimes(long minMicros, long maxMicros, long avgMicros) {}

    /** One stateful operator's counters. The updated and the removed rows are those of the last batch. */
    record OperatorProgress(
            String name,
            long rows,
            long updatedRows,
            long removedRows,
            long bytes,
            long lateRows,
            long droppedLateRows) {}
}
