package dev.gyre.engine.internal.planner.over;

import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.over.BatchOver;
import dev.gyre.operators.internal.over.OverSpec;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;

/** The {@code OVER} windows of a batch query. */
record BatchOverStep(Plan input, OverSpec spec) implements Step {
    @Override
    public String explain() {
        return OverPlanning.describe(spec);
    }

    @Override
    public StateDescription state() {
        return StateDescription.NONE;
    }

    @Override
    public WatermarkUse watermarkUse() {
        return WatermarkUse.NONE;
    }

    @Override
    public Emission emission() {
        return Emission.AT_BATCH_END;
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return new BatchOver(spec, context, next);
    }
}
