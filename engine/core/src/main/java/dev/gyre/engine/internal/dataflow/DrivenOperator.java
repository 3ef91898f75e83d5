package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.TimedOperator;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.OperatorCounters;
import dev.gyre.operators.internal.stateful.RunTaker;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import org.jspecify.annotations.Nullable;

/** A stateful operator, with what its dataflow must know to call it between rows. */
public final class DrivenOperator {
    private final String name;
    private final StatefulOperator operator;
    private final OperatorCounters counters;
    private final Timing timing;
    private final boolean toBeFilled;
    private final long lagMicros;
    /** The largest long if it is to hear of none. */
    private long watermarkMicros;

    private long updatedSoFar;
    private long removedSoFar;
    private volatile long updatedInBatch;
    private volatile long removedInBatch;

    /**
     * When an operator is called.
     *
     * @param hearsWatermark whether it has a watermark and a use for it
     * @param lagMicros how far its watermark is behind the query's
     * @param wantsEveryMove whether a move of the watermark is worth a batch without data
     * @param emitsAtBatchEnd whether it holds a row's output until its batch ends
     * @param perEpoch whether, under the continuous trigger, a batch is an epoch to it and not a row
     */
    public record Timing(
            boolean hearsWatermark,
            long lagMicros,
            boolean wantsEveryMove,
            boolean emitsAtBatchEnd,
            boolean perEpoch,
            boolean needsTicks) {}

    public DrivenOperator(String name, StatefulOperator operator, OperatorContext context, Timing timing) {
        this.name = name;
        this.operator = operator;
        this.counters = context.counters();
        this.toBeFilled = !context.partsToFill().isEmpty();
        this.timing = timing;
        lagMicros = timing.lagMicros();
        watermarkMicros = timing.hearsWatermark() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    StatefulOperator operator() {
        return operator;
    }

    public @Nullable RunTaker runTaker() {
        return operator.runTaker();
    }

    boolean isToBeFilled() {
        return toBeFilled;
    }

    Timing timing() {
        return timing;
    }

    /** Tells the operator its own watermark, if that has risen. */
    void advanceTo(long queryWatermarkMicros) {
        if (raiseTo(queryWatermarkMicros)) {
            operator.onWatermark(watermarkMicros);
        }
    }

    /** Whether its own watermark has risen, which the operator must then be told. */
    boolean raiseTo(long queryWatermarkMicros) {
        long ownMicros = Math.max(TimedOperator.INITIAL_WATERMARK, queryWatermarkMicros - lagMicros);
        if (ownMicros <= watermarkMicros) {
            return false;
        }
        watermarkMicros = ownMicros;
        return true;
    }

    long watermarkMicros() {
        return watermarkMicros;
    }

    void measureState() {
        counters.setState(operator.stateRows(), operator.stateBytes());
    }

    /** Also measures what has changed since the last call. */
    void measureBatch() {
        measureState();
        long updated = operator.updatedRows();
        long removed = operator.removedRows();
        updatedInBatch = updated - updatedSoFar;
        removedInBatch = removed - removedSoFar;
        updatedSoFar = updated;
        removedSoFar = removed;
    }

    Dataflow.OperatorProgress progress() {
        return new Dataflow.OperatorProgress(
                name,
                counters.stateRows(),
                updatedInBatch,
                removedInBatch,
                counters.stateBytes(),
                counters.lateRows(),
                counters.droppedLateRows());
    }
}
