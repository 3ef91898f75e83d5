package dev.gyre.engine.internal.planner.aggregate;

import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.SessionWindow;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.engine.internal.planner.Piece;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.planner.Splitting;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.FirstArrivals;
import dev.gyre.operators.internal.aggregate.group.GroupKey;
import dev.gyre.operators.internal.aggregate.group.Grouping;
import dev.gyre.operators.internal.aggregate.group.KeyedAggregate;
import dev.gyre.operators.internal.aggregate.group.Lifetime;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.window.SessionAggregate;
import dev.gyre.operators.internal.window.WindowAggregate;
import dev.gyre.operators.internal.window.WindowColumn;
import dev.gyre.operators.internal.window.Windows;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the operator for a {@code GROUP BY}, and for a window that none absorbs. */
public final class AggregatePlanning {
    private final Aggregate plan;
    private final PlanningContext context;
    private final Emit emit;

    private AggregatePlanning(Aggregate plan, PlanningContext context) {
        this.plan = plan;
        this.context = context;
        emit = switch (context.mode()) {
            case APPEND -> Emit.CLOSED;
            case UPDATE -> Emit.CHANGED;
            case COMPLETE -> Emit.ALL;
        };
    }

    public static Step plan(Aggregate plan, PlanningContext context) {
        return new AggregatePlanning(plan, context).choose();
    }

    public static Piece plan(TimeWindow plan, PlanningContext context) {
        Windows windows = windows(plan, context);
        return new Piece.Stateless(
                plan.input(),
                "Add windows of %s on %s"
                        .formatted(windows.describe(), plan.time().sql()),
                (built, next) -> WindowColumn.ofTime(plan.input().schema(), plan.time(), windows, built, next));
    }

    public static Piece plan(SessionWindow plan) {
        return new Piece.Stateless(
                plan.input(),
                "Add each row's own session on " + plan.time().sql(),
                (built, next) ->
                        WindowColumn.ofSession(plan.input().schema(), plan.time(), plan.gapMicros(), built, next));
    }

    private static Windows windows(TimeWindow plan, PlanningContext context) {
        return new Windows(plan.lengthMicros(), plan.slideMicros(), plan.offsetMicros())
                .checked(context.options().settings());
    }

    private Step choose() {
        OptionalInt sessionKey =
                key(key -> key instanceof ColumnRef && Plans.origin(plan.input(), key) instanceof SessionWindow);
        if (sessionKey.isPresent()) {
            return sessions(sessionKey.getAsInt());
        }
        OptionalInt timeKey =
                emit == Emit.ALL ? OptionalInt.empty() : key(key -> context.isEventTime(plan.input(), key));
        WindowedAggregate windowed = WindowedAggregate.of(plan);
        if (windowed != null && gainsFromSegments(windowed, timeKey)) {
            return timeWindows(windowed, timeKey.isPresent());
        }
        return keyed(timeKey);
    }

    /** Segments pay where whole windows close, and where panes feed them. Else the window is a key like any other. */
    private boolean gainsFromSegments(WindowedAggregate windowed, OptionalInt timeKey) {
        if (timeKey.isPresent()) {
            return timeKey.getAsInt() == windowed.windowKey();
        }
        return windowed.window().slideMicros() < windowed.window().lengthMicros()
                && idleLifetime().isEmpty()
                && plan.calls().stream().noneMatch(AggregateCall::distinct);
    }

    private Step sessions(int sessionKey) {
        Grouping grouping = grouping(plan.input(), plan, sessionKey);
        Expression ownSession = plan.keys().get(sessionKey);
        boolean batchesOfOne = batchesOfOne(true);
        return step(
                plan.input(),
                new AggregateStep.Shape(
                        "sessions", true, emit == Emit.CLOSED ? AggregateStep.End.WATERMARK : AggregateStep.End.NEVER),
                batchesOfOne || !dependsOnOrder()
                        ? byKey(grouping)
                        : new Splitting.Whole("its aggregates depend on the order of rows, so it sorts each batch"),
                (built, next) -> built.own(
                        StatefulOperator.class,
                        SessionAggregate.class,
                        grouping,
                        ownSession,
                        emit,
                        batchesOfOne,
                        built,
                        next));
    }

    private Step timeWindows(WindowedAggregate windowed, boolean closes) {
        TimeWindow window = windowed.window();
        Windows windows = windows(window, context);
        Grouping grouping = grouping(window.input(), windowed.aggregate(), windowed.windowKey());
        WindowAggregate.Spec spec = new WindowAggregate.Spec(windows, window.time(), emit, closes, batchesOfOne(true));
        return step(
                window.input(),
                new AggregateStep.Shape(
                        "windows of " + windows.describe(),
                        true,
                        closes ? AggregateStep.End.WATERMARK : AggregateStep.End.NEVER),
                spec.gainsFromPanes() && !dependsOnOrder()
                        ? new Splitting.Whole("its windows share panes, which are merged in one order across all keys")
                        : byKey(grouping),
                (built, next) -> built.own(StatefulOperator.class, WindowAggregate.class, grouping, spec, built, next));
    }

    private Step keyed(OptionalInt timeKey) {
        Grouping grouping = grouping(plan.input(), plan, Grouping.NO_WINDOW);
        Lifetime lifetime = timeKey.isPresent()
                ? new Lifetime.UntilKey(timeKey.getAsInt())
                : idleLifetime().orElseGet(Lifetime.Endless::new);
        boolean windowed = key(key -> key instanceof ColumnRef && Plans.origin(plan.input(), key) instanceof TimeWindow)
                .isPresent();
        return step(
                plan.input(),
                new AggregateStep.Shape("one table", windowed, AggregateStep.End.of(lifetime)),
                byKey(grouping),
                (built, next) -> FirstArrivals.before(
                        grouping,
                        built,
                        marked -> built.own(
                                StatefulOperator.class, KeyedAggregate.class, marked, emit, lifetime, built, next)));
    }

    private Splitting byKey(Grouping grouping) {
        return grouping.keys().isEmpty()
                ? Splitting.NO_KEY
                : new Splitting.ByKey(List.of(built -> GroupKey.grouper(grouping.keys(), built)), emit == Emit.CHANGED);
    }

    private boolean dependsOnOrder() {
        return Accumulators.ordered(plan.calls(), context.options().settings());
    }

    private Optional<Lifetime> idleLifetime() {
        long ttlMicros = context.options().stateTtlMicros();
        if (ttlMicros == DataflowOptions.OFF || plan.keys().isEmpty()) {
            return Optional.empty();
        }
        return context.eventTimes(plan.input()).stream()
                .findFirst()
                .map(time -> new Lifetime.SinceLastRow(time.column(), ttlMicros));
    }

    private OptionalInt key(Predicate<Expression> test) {
        return IntStream.range(0, plan.keys().size())
                .filter(i -> test.test(plan.keys().get(i)))
                .findFirst();
    }

    private Grouping grouping(Plan input, Aggregate aggregate, int windowKey) {
        List<Expression> keys = IntStream.range(0, aggregate.keys().size())
                .filter(i -> i != windowKey)
                .mapToObj(aggregate.keys()::get)
                .toList();
        return new Grouping(input.schema(), keys, windowKey, aggregate.calls(), stateNames());
    }

    private List<String> stateNames() {
        return plan.calls().stream()
                .map(call -> context.describe(plan.input(), call))
                .toList();
    }

    private boolean batchesOfOne(boolean windowed) {
        return context.options().continuous() && !context.batch() && wholeBatchReason(windowed) == null;
    }

    private @Nullable String wholeBatchReason(boolean windowed) {
        if (emit == Emit.ALL) {
            return "complete mode gives the whole table";
        }
        return windowed && context.options().windowsPerEpoch() ? "windowMode is microBatch" : null;
    }

    private Step step(
            Plan input,
            AggregateStep.Shape shape,
            Splitting splitting,
            BiFunction<OperatorContext, Operator, StatefulOperator> factory) {
        StateDescription state = new StateDescription(
                "aggregate",
                List.of(
                        new StateDescription.Trait("keys", context.describe(plan.input(), plan.keys())),
                        new StateDescription.Trait("storage", shape.stored())),
                stateNames().stream().distinct().toList());
        return new AggregateStep(
                plan, input, emit, shape, state, wholeBatchReason(shape.windowed()), splitting, factory);
    }
}
