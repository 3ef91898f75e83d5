package dev.gyre.engine.internal.planner.aggregate;

import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.planner.Splitting;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.Lifetime;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@code GROUP BY}, planned. */
record AggregateStep(
        Aggregate plan,
        Plan input,
        Emit emit,
        Shape shape,
        StateDescription state,
        @Nullable String wholeBatchReason,
        Splitting splitting,
        BiFunction<OperatorContext, Operator, StatefulOperator> factory)
        implements Step {
    /** What ends a group. */
    enum End {
        NEVER,
        WATERMARK,
        IDLENESS;

        static End of(Lifetime lifetime) {
            if (lifetime instanceof Lifetime.UntilKey) {
                return WATERMARK;
            }
            return lifetime instanceof Lifetime.SinceLastRow ? IDLENESS : NEVER;
        }
    }

    /** How the groups are kept, and for how long. */
    record Shape(String container, boolean windowed, End end) {
        /** The part that stored state cannot follow a change of. */
        String stored() {
            return container + (end == End.WATERMARK ? ", closed by the watermark" : "");
        }
    }

    @Override
    public String explain() {
        String calls = plan.calls().stream().map(AggregateCall::sql).collect(Collectors.joining(", "));
        if (plan.keys().isEmpty()) {
            return "Aggregate %s over all rows".formatted(calls);
        }
        return "%s by %s, in %s%s"
                .formatted(
                        calls.isEmpty() ? "Group" : "Aggregate " + calls,
                        Plans.sql(plan.keys()),
                        shape.stored(),
                        shape.end() == End.IDLENESS ? ", expiring by stateTtl" : "");
    }

    @Override
    public List<String> warnings() {
        if (shape.end() != End.NEVER || plan.keys().isEmpty()) {
            return List.of();
        }
        String cure = shape.windowed()
                ? "Declare a watermark on the window's column, and use append or update mode."
                : "Declare a watermark, and then set stateTtl or group by a window.";
        return List.of("The state of GROUP BY %s can only grow, because no group is ever dropped. %s"
                .formatted(Plans.sql(plan.keys()), cure));
    }

    @Override
    public WatermarkUse watermarkUse() {
        return shape.end() == End.NEVER ? WatermarkUse.NONE : WatermarkUse.EVICTS;
    }

    @Override
    public Emission emission() {
        return emit == Emit.CLOSED ? Emission.ON_WATERMARK : Emission.AT_BATCH_END;
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return factory.apply(context, next);
    }
}
