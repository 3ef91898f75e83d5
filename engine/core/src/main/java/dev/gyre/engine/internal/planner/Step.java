package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stateful step of a query, planned: what the driver must know of its operator, and how to build it. */
public interface Step extends Piece {
    /** Whose rows the operator takes. A step that absorbs the steps before it, such as a time window, skips them. */
    Plan input();

    @Override
    default List<Plan> inputs() {
        return List.of(input());
    }

    StateDescription state();

    WatermarkUse watermarkUse();

    Emission emission();

    /**
     * Why, under the continuous trigger, the operator is told of watermarks and ends of batches only once an epoch; or
     * null if every row is a batch to it.
     */
    default @Nullable String wholeBatchReason() {
        return null;
    }

    /** How far behind this operator's watermark its output may be, which holds back the watermark after it. */
    default long holdsBackMicros() {
        return 0;
    }

    /** Whether the operator acts on the clock. */
    default boolean needsTicks() {
        return false;
    }

    /** Whether its keys can be divided among several stages. */
    default Splitting splitting() {
        return Splitting.NO_KEY;
    }

    /** Builds the operator, and opens all of its tables. */
    StatefulOperator create(OperatorContext context, Operator next);

    /** What an operator does with the watermark. */
    enum WatermarkUse {
        NONE,
        /** It only judges rows, so a move of the watermark is worth no batch of its own. */
        JUDGES,
        /** It emits or forgets as the watermark moves, and hears of each move before the next row or batch. */
        EVICTS
    }

    /** When an operator emits what a row caused. */
    enum Emission {
        /** In {@code onRow}. Under the continuous trigger, {@code onBatchEnd} then comes only once an epoch. */
        AT_ONCE,
        /** In {@code onBatchEnd}, which under the continuous trigger follows every row. */
        AT_BATCH_END,
        /** In {@code onWatermark}, so it cannot answer a call. It gets {@code onBatchEnd} as under {@link #AT_ONCE}. */
        ON_WATERMARK
    }
}
