package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.Operator;

/** The operators that hear of each row's end. As an {@link Operator}, it has them emit what the row changed. */
interface BetweenRows extends Operator {
    /**
     * Tells them of the query's watermark.
     *
     * @param asBatch whether Spark would run a batch without data for it
     */
    void advanceTo(long watermarkMicros, boolean asBatch);
}
