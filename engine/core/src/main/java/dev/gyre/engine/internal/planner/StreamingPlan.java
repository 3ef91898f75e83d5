package dev.gyre.engine.internal.planner;

import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateStores;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.dataflow.StaticTable;
import dev.gyre.engine.internal.dataflow.WiredDataflow;
import dev.gyre.engine.internal.dataflow.parallel.LaneHost;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.planner.change.StateCatalog;
import dev.gyre.engine.internal.planner.join.TableJoin;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ClassCompiler;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Memo;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.function.user.StandIns;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.operators.internal.stateful.StateDescription;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked graph, with the answers to what the runtime asks of it. */
record StreamingPlan(
        Graph graph,
        DataflowOptions options,
        Division division,
        ClassCompiler classes,
        @Nullable StandIns standIns) implements PhysicalPlan {
    @Override
    public List<Relation> streams() {
        return standIns == null ? graph.streams() : standIns.streams();
    }

    @Override
    public List<StaticSide> staticSides() {
        return Stream.<StaticSide>concat(
                        graph.pieces(TableJoin.class).stream()
                                .map(lookup -> new TableQuery(
                                        standIns == null ? lookup : madeUp(lookup, standIns), options.settings())),
                        graph.resources().stream())
                .toList();
    }

    private static TableJoin madeUp(TableJoin lookup, StandIns standIns) {
        Plan table = new Scan(standIns.tables().apply(lookup.table().schema()));
        return new TableJoin(lookup.input(), table, lookup.spec(), lookup.explain());
    }

    @Override
    public PhysicalPlan rehearsal(StandIns madeUp) {
        return new StreamingPlan(graph, options, division, classes, madeUp);
    }

    @Override
    public boolean isRehearsal() {
        return standIns != null;
    }

    @Override
    public Copies copies() {
        return classes.copies();
    }

    ExpressionCompiler newCompiler(Memo memo) {
        return new ExpressionCompiler(options.settings(), classes, isRehearsal(), memo);
    }

    @Override
    public @Nullable String whyNotCallable(int stream) {
        if (!options.continuous()) {
            return "it runs in micro-batches. Start it with Trigger.continuous";
        }
        Relation called = graph.streams().get(stream);
        Set<Node> answering = new HashSet<>();
        Map<Node, String> obstacles = new HashMap<>();
        for (Node node : graph.nodes()) {
            boolean reached = node.piece() instanceof Piece.Entry entry
                    ? entry.relation().equals(called)
                    : node.inputs().stream().anyMatch(answering::contains);
            String obstacle = reached
                    ? whyHeld(node)
                    : node.inputs().stream()
                            .map(obstacles::get)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
            if (obstacle != null) {
                obstacles.put(node, obstacle);
            } else if (reached) {
                answering.add(node);
            }
        }
        Node first = graph.outputs().get(0);
        return answering.contains(first)
                ? null
                : obstacles.getOrDefault(first, "its first output does not read " + called.identity());
    }

    @Override
    public boolean feedsOnlyTables(int stream) {
        return graph.outputs().stream()
                .noneMatch(output ->
                        Plans.streams(output.plan()).contains(graph.streams().get(stream)));
    }

    private static @Nullable String whyHeld(Node node) {
        if (!(node.piece() instanceof Step step)) {
            return null;
        }
        if (step.wholeBatchReason() != null) {
            return "it emits once an epoch, as " + step.wholeBatchReason();
        }
        return step.emission() == Step.Emission.ON_WATERMARK
                ? "its %s emits only when the watermark has passed. Use update mode, or an OVER window"
                        .formatted(step.state().kind())
                : null;
    }

    @Override
    public List<String> warnings() {
        if (isRehearsal()) {
            return List.of();
        }
        List<String> warnings = new ArrayList<>();
        graph.nodes().forEach(node -> warnings.addAll(node.piece().warnings()));
        if (graph.pieces(Piece.Watch.class).isEmpty()) {
            if (options.stateTtlMicros() != DataflowOptions.OFF) {
                warnings.add(
                        "stateTtl is measured in event time, so it has no effect without a watermark. Declare one.");
            }
            if (options.idleTimeoutMicros() != DataflowOptions.OFF) {
                warnings.add("idleTimeout has no effect without a watermark. Declare one.");
            }
        }
        return warnings.stream().distinct().toList();
    }

    @Override
    public List<String> explain() {
        List<String> lines = new ArrayList<>();
        List<Node> shown =
                graph.nodes().stream().filter(node -> !node.onlyForwards()).toList();
        for (int i = 0; i < shown.size(); i++) {
            Node node = shown.get(i);
            List<Integer> from =
                    node.inputs().stream().map(input -> numberOf(input, shown)).toList();
            String origin = from.isEmpty() || from.equals(List.of(i))
                    ? ""
                    : from.stream().map(String::valueOf).collect(Collectors.joining(", ", "(from ", ") "));
            lines.add("%d. %s%s".formatted(i + 1, origin, node.piece().explain()));
            if (node.piece() instanceof Step step) {
                details(step, node).forEach(detail -> lines.add("   " + detail));
            }
        }
        if (graph.outputs().size() > 1) {
            for (int i = 0; i < graph.outputs().size(); i++) {
                lines.add("Output %d takes the rows of %d."
                        .formatted(i + 1, numberOf(graph.outputs().get(i), shown)));
            }
        }
        return lines;
    }

    private static int numberOf(Node node, List<Node> shown) {
        return node.onlyForwards() ? numberOf(node.inputs().get(0), shown) : shown.indexOf(node) + 1;
    }

    private List<String> details(Step step, Node node) {
        List<String> details = new ArrayList<>();
        StateDescription state = step.state();
        if (!state.identity().isEmpty()) {
            details.add(Stream.concat(
                            state.identity().stream().map(trait -> trait.name() + " " + trait.value()),
                            state.parts().stream())
                    .collect(Collectors.joining("; ", "state: ", "")));
        }
        if (node.inputLagMicros() > 0 && step.watermarkUse() != Step.WatermarkUse.NONE) {
            details.add("its watermark is %s behind the query's, because a join holds rows back"
                    .formatted(Durations.format(node.inputLagMicros())));
        }
        if (options.continuous() && step.wholeBatchReason() != null) {
            details.add("micro-batch fallback: emits once an epoch, as " + step.wholeBatchReason());
        }
        division.explain(node).ifPresent(details::add);
        return details;
    }

    @Override
    public byte[] describeState() {
        return graph.catalog(options).toBytes();
    }

    @Override
    public Change changeFrom(byte[] storedState) {
        return graph.catalog(options).changeFrom(StateCatalog.fromBytes(storedState));
    }

    @Override
    public Dataflow instantiate(StateStore state, RowContext context, List<Operator> outputs) {
        return instantiate(new StateStores(MemoryBudget.unlimited(), List.of(state)), context, outputs, LaneHost.NONE);
    }

    @Override
    public Dataflow instantiate(
            StateStores state, RowContext context, List<Operator> outputs, LaneHost host, Memo memo) {
        return new Assembly(this, state, context, host, memo).assemble(outputs);
    }

    @Override
    public WiredDataflow instantiateForHistory(StateStores state, RowContext context) {
        StreamingPlan unsplit = new StreamingPlan(graph, options, new Division(graph, 1), classes, standIns);
        return new Assembly(unsplit, state, context, LaneHost.NONE, Memo.NONE)
                .filling()
                .wire(Collections.nCopies(graph.outputs().size(), row -> {}));
    }

    @Override
    public boolean addsTo(byte[] storedState) {
        return graph.catalog(options).addsTo(StateCatalog.fromBytes(storedState));
    }

    @Override
    public @Nullable Expression eventTimeOf(int stream) {
        Relation relation = graph.streams().get(stream);
        Expression declared = StreamTime.declared(
                relation, graph.outputs().stream().map(Node::plan).toList());
        // A table's timestamp may as well be an expiry, and sorting by that would undo its deletes.
        return declared != null || feedsOnlyTables(stream) ? declared : StreamTime.guessed(relation);
    }

    @Override
    public PhysicalPlan succeeding(PhysicalPlan running) {
        Graph ordered = new Graph(graph.nodes(), graph.outputs(), running.streams());
        return new StreamingPlan(ordered, options, division, ((StreamingPlan) running).classes.successor(), standIns);
    }

    @Override
    public int lanes() {
        return division.lanes();
    }

    private record TableQuery(TableJoin lookup, Settings settings) implements StaticSide {
        @Override
        public List<ConnectorRelation> relations() {
            return Stream.concat(Plans.relations(lookup.table()).stream(), resources().stream())
                    .filter(ConnectorRelation.class::isInstance)
                    .map(ConnectorRelation.class::cast)
                    .toList();
        }

        @Override
        public List<ConnectorRelation> resources() {
            return ResourceSide.of(Plans.steps(lookup.table()).stream()).stream()
                    .map(side -> side.resource().relation())
                    .toList();
        }

        @Override
        public StaticTable load(RelationReader reader) {
            return new BatchRunner(settings, reader, 0, Values.micros(Instant.now())).load(lookup);
        }
    }
}
