package dev.gyre.engine.internal.planner;

import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.engine.internal.plan.Take;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.sort.StreamLimit;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.List;

/** {@code LIMIT} on a stream. On a complete result it counts each batch anew. */
record LimitStep(Plan input, long limit, boolean eachBatch) implements Step {
    static Step plan(Take take, PlanningContext context) {
        if (take.input() instanceof Sort sort) {
            return new SortStep(sort, take.count());
        }
        return new LimitStep(
                take.input(), take.count(), context.mode() == OutputMode.COMPLETE && Plans.aggregatesStream(take));
    }

    @Override
    public String explain() {
        return "Limit " + limit;
    }

    @Override
    public StateDescription state() {
        return eachBatch ? StateDescription.NONE : new StateDescription("limit", List.of(), List.of());
    }

    @Override
    public WatermarkUse watermarkUse() {
        return WatermarkUse.NONE;
    }

    @Override
    public Emission emission() {
        return Emission.AT_ONCE;
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, StreamLimit.class, limit, eachBatch, context, next);
    }
}
