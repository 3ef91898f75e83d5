package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import org.jspecify.annotations.Nullable;

/** One operator and then the rest. As a {@link Template}, it gives each operator calls of its own, which a loop over them would not. */
final class OperatorLink implements BetweenRows {
    private final DrivenOperator driven;
    private final StatefulOperator operator;
    private final boolean emits;
    private final @Nullable BetweenRows rest;

    OperatorLink(DrivenOperator driven, @Nullable BetweenRows rest) {
        this.driven = driven;
        this.rest = rest;
        operator = driven.operator();
        emits = driven.timing().emitsAtBatchEnd();
    }

    @Override
    public void onRow(BinaryRow row) {
        if (emits) {
            operator.onBatchEnd();
        }
        if (rest != null) {
            rest.onRow(row);
        }
    }

    @Override
    public void advanceTo(long watermarkMicros, boolean asBatch) {
        if (driven.raiseTo(watermarkMicros)) {
            operator.onWatermark(driven.watermarkMicros());
        }
        if (emits && asBatch) {
            operator.onBatchEnd();
        } else if (emits) {
            operator.onBetweenBatches();
        }
        if (rest != null) {
            rest.advanceTo(watermarkMicros, asBatch);
        }
    }
}
