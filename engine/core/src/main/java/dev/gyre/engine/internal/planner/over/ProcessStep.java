package dev.gyre.engine.internal.planner.over;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.api.TimeMode;
import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.ProcessWithState;
import dev.gyre.engine.internal.planner.EventTime;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.planner.Splitting;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.process.ProcessOperator;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StateDescription.Trait;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.List;

/** {@code processWithState}. */
public record ProcessStep(Plan input, ProcessOperator.Spec spec, StateDescription state) implements Step {
    public static Step plan(ProcessWithState plan, PlanningContext context) {
        Plan input = plan.input();
        boolean byWatermark = plan.mode() == TimeMode.EVENT_TIME && !context.batch();
        List<EventTime> times = context.eventTimes(input);
        if (byWatermark && times.isEmpty()) {
            throw new GyreException(
                    "EVENT_TIME_WATERMARK_REQUIRED",
                    "processWithState goes by EVENT_TIME, but its input has no watermark. Call withWatermark before it, and keep that column.");
        }
        List<StructField> fields = input.schema().fields();
        List<Expression> keys = PlanExpressions.columns(input).subList(plan.rowColumns(), fields.size());
        ProcessOperator.Spec spec = new ProcessOperator.Spec(
                new StructType(fields.subList(0, plan.rowColumns())),
                keys,
                new StructType(fields.subList(plan.rowColumns(), fields.size())),
                plan.schema(),
                plan.processors(),
                plan.mode(),
                byWatermark ? times.get(0).column() : TimeColumn.NONE,
                byWatermark ? context.options().stateTtlMicros() : DataflowOptions.OFF,
                context.batch());
        List<Trait> identity = List.of(
                new Trait("keys", context.describe(input, keys)),
                new Trait("time mode", plan.mode().name()));
        return new ProcessStep(input, spec, new StateDescription("processWithState", identity, List.of()));
    }

    @Override
    public String explain() {
        return "Process with state by %s, time mode %s".formatted(Plans.sql(spec.keys()), spec.mode());
    }

    @Override
    public WatermarkUse watermarkUse() {
        return spec.mode() == TimeMode.EVENT_TIME ? WatermarkUse.EVICTS : WatermarkUse.NONE;
    }

    @Override
    public Emission emission() {
        return Emission.AT_ONCE;
    }

    @Override
    public boolean needsTicks() {
        return spec.mode() == TimeMode.PROCESSING_TIME;
    }

    @Override
    public Splitting splitting() {
        if (spec.mode() != TimeMode.NONE) {
            return new Splitting.Whole("its timers fire in one order across all keys");
        }
        return Splitting.by(context -> {
            Projection keys = context.compiler().key(spec.keys()).create(context.rows());
            Slice bytes = new Slice();
            return KeyGrouper.ofBytes(row -> keys.apply(row).bytes(bytes));
        });
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, ProcessOperator.class, spec, context, next);
    }
}
