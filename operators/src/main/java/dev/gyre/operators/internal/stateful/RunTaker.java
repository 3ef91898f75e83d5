package dev.gyre.operators.internal.stateful;

import dev.gyre.operators.internal.row.BinaryRow;

/**
 * An operator's way to take many rows in one call. It is for rows that only change its state: none of them is late, emits or fails,
 * and the watermark that they move releases nothing. So no answer depends on where such a run starts or ends.
 */
public interface RunTaker {
    /** Where a row has the time that the bounds are of. */
    int timeColumn();

    /** The least time of such a row just now, which is not before the operator's watermark. */
    long fromMicros();

    /** The time that all such rows are before. */
    long untilMicros();

    /** The watermark from which the operator may have something to release. */
    long dueMicros();

    /** Takes so many rows, which lie at even steps from the one in view. */
    void take(BinaryRow first, int stride, int count);
}
