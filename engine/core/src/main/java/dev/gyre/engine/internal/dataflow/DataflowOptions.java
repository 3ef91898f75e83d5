package dev.gyre.engine.internal.dataflow;

import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.operators.internal.Settings;
import java.util.function.ToLongFunction;

/**
 * The options of a query that bear on what it computes.
 *
 * @param continuous whether every row is a batch of its own
 * @param windowsPerEpoch whether, under the continuous trigger, time windows are emitted only once an epoch
 * @param maxFutureSkewMicros for each stream, how far ahead of the clock a row may still move the watermark
 */
public record DataflowOptions(
        Settings settings,
        boolean continuous,
        boolean windowsPerEpoch,
        long idleTimeoutMicros,
        long stateTtlMicros,
        ToLongFunction<Relation> maxFutureSkewMicros) {

    /** The value of a duration that is switched off. */
    public static final long OFF = Long.MAX_VALUE;

    /** Micro-batches, with every option switched off. */
    public static DataflowOptions microBatch(Settings settings) {
        return new DataflowOptions(settings, false, false, OFF, OFF, stream -> OFF);
    }
}
