package dev.gyre.operators.internal;

/**
 * An operator that also acts between rows. At the end of a batch the driver visits these in the order of the rows'
 * way, calling {@link #onWatermark} and then {@link #onBatchEnd} on each, so what one releases reaches the next before
 * that one's watermark moves. Under the continuous trigger every row is a batch.
 */
public interface TimedOperator {
    /** Where a streaming query's watermark starts: 1970, as in Spark. */
    long INITIAL_WATERMARK = 0;

    /** The watermark at the end of a batch query's input, which releases everything. */
    long END_OF_TIME = Long.MAX_VALUE;

    /** The watermark has risen: emit what it closes, and judge later rows by it. Also the first call after a restore. */
    default void onWatermark(long eventTimeMicros) {}

    /** Emit what this batch changed or, in a batch query, whatever is still held. */
    default void onBatchEnd() {}
}
