package dev.gyre.engine.internal.planner.join;

import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.Piece;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.engine.internal.planner.Splitting;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.join.JoinSide;
import dev.gyre.operators.internal.join.StreamJoin;
import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A join of two streams. Its operator takes the left rows, and has a second entry for the right ones. */
public record StreamJoinStep(
        Join join, StreamJoin.Spec spec, long holdsBackMicros, StateDescription state, String description)
        implements Step {
    private static final String NEEDS_EQUALITY =
            "A join of two streams needs an equality between their columns, and %s has none. Add one, such as a common key or equal windows.";

    static Piece plan(Join join, PairOutput.Shape shape, String description, PlanningContext context) {
        JoinCondition condition =
                JoinCondition.of(join.condition(), shape.left().size());
        if (condition.keys().isEmpty()) {
            return new Piece.Refusal(
                    join.inputs(),
                    "UNSUPPORTED_STREAMING_OPERATION.JOIN_WITHOUT_EQUALITY",
                    NEEDS_EQUALITY.formatted(join.condition().sql()));
        }
        TimeBounds bounds = TimeBounds.of(join, context);
        Join.Kind kind = join.kind();
        JoinSide left = new JoinSide(
                shape.left(),
                condition.keys().left(),
                condition.onLeft(),
                kind == Join.Kind.LEFT || kind == Join.Kind.FULL,
                bounds.left());
        JoinSide right = new JoinSide(
                shape.right(),
                condition.keys().right(),
                condition.onRight(),
                kind == Join.Kind.RIGHT || kind == Join.Kind.FULL,
                bounds.right());
        List<StateDescription.Trait> identity = new ArrayList<>(describe("left", join.left(), left, context));
        identity.addAll(describe("right", join.right(), right, context));
        identity.add(new StateDescription.Trait("type", kind.name().toLowerCase(Locale.ROOT)));
        return new StreamJoinStep(
                join,
                new StreamJoin.Spec(left, right, kind == Join.Kind.SEMI, condition.onPair(), bounds.gap(), shape),
                bounds.holdsBackMicros(),
                new StateDescription("join of streams", identity, List.of()),
                description);
    }

    private static List<StateDescription.Trait> describe(
            String name, Plan plan, JoinSide side, PlanningContext context) {
        List<String> columns = context.describeColumns(plan);
        int timeColumn = side.timing().timeColumn();
        String keys = side.key().stream()
                .map(part -> context.describe(plan, part.value()) + (part.nullSafe() ? " or null" : ""))
                .collect(Collectors.joining(", ", "(", ")"));
        return List.of(
                new StateDescription.Trait(name + " keys", keys),
                new StateDescription.Trait(name + " columns", "(" + String.join(", ", columns) + ")"),
                new StateDescription.Trait(
                        name + " time", timeColumn == TimeColumn.NONE ? "none" : columns.get(timeColumn)));
    }

    @Override
    public Plan input() {
        return join.left();
    }

    @Override
    public List<Plan> inputs() {
        return join.inputs();
    }

    @Override
    public String explain() {
        return "Stream-stream %s; left rows wait %s, right rows %s"
                .formatted(description, waiting(spec.left()), waiting(spec.right()));
    }

    private static String waiting(JoinSide side) {
        if (!side.timing().expires()) {
            return "for ever";
        }
        long horizonMicros = side.timing().horizonMicros();
        return "until the watermark reaches %s %s %s"
                .formatted(
                        side.schema().field(side.timing().timeColumn()).name(),
                        horizonMicros > 0 ? "-" : "+",
                        Durations.format(Math.abs(horizonMicros)));
    }

    @Override
    public List<String> warnings() {
        boolean left = spec.left().timing().expires();
        boolean right = spec.right().timing().expires();
        if (left && right) {
            return List.of();
        }
        return List.of(
                "The state of the join on %s can only grow, because its %s rows never expire. Give both streams a watermark, and either bound their times both ways in the condition or set stateTtl."
                        .formatted(join.condition().sql(), left ? "right" : right ? "left" : "left and right"));
    }

    @Override
    public WatermarkUse watermarkUse() {
        return spec.left().timing().expires() || spec.right().timing().expires()
                ? WatermarkUse.EVICTS
                : WatermarkUse.JUDGES;
    }

    @Override
    public Emission emission() {
        return Emission.AT_ONCE;
    }

    @Override
    public Splitting splitting() {
        return new Splitting.ByKey(
                List.of(
                        context -> KeyGrouper.of(spec.left().key(), context),
                        context -> KeyGrouper.of(spec.right().key(), context)),
                false);
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, StreamJoin.class, spec, context, next);
    }
}
