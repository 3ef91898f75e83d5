package dev.gyre.engine.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateStores;
import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.dataflow.DrivenOperator;
import dev.gyre.engine.internal.dataflow.InputWatermark;
import dev.gyre.engine.internal.dataflow.Lookaheads;
import dev.gyre.engine.internal.dataflow.QueryWatermark;
import dev.gyre.engine.internal.dataflow.QuietRuns;
import dev.gyre.engine.internal.dataflow.StaticSlots;
import dev.gyre.engine.internal.dataflow.StaticTable;
import dev.gyre.engine.internal.dataflow.WiredDataflow;
import dev.gyre.engine.internal.dataflow.parallel.LaneHost;
import dev.gyre.engine.internal.dataflow.parallel.ParallelDataflow;
import dev.gyre.engine.internal.dataflow.parallel.Pipeline;
import dev.gyre.engine.internal.dataflow.parallel.SplitOperator;
import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Watermark;
import dev.gyre.engine.internal.planner.change.StateCatalog;
import dev.gyre.engine.internal.planner.join.TableJoin;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Memo;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.join.LookupJoin;
import dev.gyre.operators.internal.join.TableLookup;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.Lookahead;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.OperatorCounters;
import dev.gyre.operators.internal.stateful.RunTaker;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateless.FanOuts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a graph's operators, from the outputs back to the streams, since each is made with the one that it feeds. */
final class Assembly {
    /** Begins the names of the tables that belong to the dataflow and to no operator. */
    static final String OF_QUERY = "query/";

    private static final String SCRATCH = StateCatalog.OPERATORS + "scratch-";

    private final Graph graph;
    private final DataflowOptions options;
    private final StateStore state;
    private final RowContext rows;
    private final Division division;
    private final List<StateStore> partitions;
    private final Pipeline pipeline;
    private final ExpressionCompiler compiler;

    /** Compiles what only parallelism adds, so that the sites of random functions are numbered alike for any parallelism. */
    private final ExpressionCompiler sideCompiler;

    private final Memo memo;
    private final StateNames names;
    private boolean filling;
    private final List<List<Lookahead>> lookaheads = new ArrayList<>();
    private final List<OperatorContext> contexts = new ArrayList<>();
    private final Operator[] entries;
    private final Map<UUID, InputWatermark> watermarks = new LinkedHashMap<>();

    // Filled from the front, so that each ends up in the order of the rows' way.
    private final Map<Node, Deque<Operator>> consumers = new HashMap<>();

    private final Deque<DrivenOperator> driven = new ArrayDeque<>();
    private final Deque<Consumer<StaticTable>> lookups = new ArrayDeque<>();

    Assembly(StreamingPlan plan, StateStores stores, RowContext rows, LaneHost host, Memo memo) {
        this.graph = plan.graph();
        this.options = plan.options();
        this.division = plan.division();
        this.state = stores.main();
        this.rows = rows;
        this.memo = memo;
        this.compiler = plan.newCompiler(memo);
        this.sideCompiler = plan.newCompiler(memo);
        this.entries = new Operator[graph.streams().size()];
        this.names = StateNames.of(graph, options, state, memo);
        names.copies().forEach((copy, original) -> stores.duplicate(original, copy));
        stores.forgetCursors(name -> name.startsWith(StateCatalog.OPERATORS) || name.startsWith(OF_QUERY));
        List<String> split = memo.once(() -> names.nodes().stream()
                .filter(node -> division.byKey(node) != null)
                .map(names.prefixes()::get)
                .toList());
        this.partitions = stores.divide(name -> split.stream().anyMatch(name::startsWith), division.lanes());
        this.pipeline = new Pipeline(division.splitNodes(), rows, partitions, host);
    }

    /** Tells the operators which of their parts are new, since those are about to be filled. */
    Assembly filling() {
        filling = true;
        return this;
    }

    Dataflow assemble(List<Operator> outputs) {
        Dataflow wired = wire(outputs);
        return partitions.isEmpty()
                ? wired
                : new ParallelDataflow(wired, entries.length, pipeline, state, rows, options.continuous());
    }

    WiredDataflow wire(List<Operator> outputs) {
        graph.streams().forEach(stream -> lookaheads.add(new ArrayList<>()));
        for (Node node : names.nodes()) {
            if (node.piece() instanceof Piece.Watch watch) {
                watermarks.put(
                        watch.watermark().declaration(),
                        new InputWatermark(memo.once(() -> declaration(watch.watermark())), contextOf(node)));
            }
        }
        for (int i = outputs.size() - 1; i >= 0; i--) {
            feed(graph.outputs().get(i), division.splitNodes(), outputs.get(i));
        }
        for (int i = graph.nodes().size() - 1; i >= 0; i--) {
            Node node = graph.nodes().get(i);
            OperatorContext context = contextOf(node);
            List<Operator> built = build(node, context, FanOuts.of(List.copyOf(consumersOf(node)), context));
            for (int input = node.inputs().size() - 1; input >= 0; input--) {
                feed(node.inputs().get(input), division.section(node), built.get(input));
            }
        }
        memo.once(graph::resources)
                .forEach(side -> lookups.addLast(side.slotIn(pipeline.context(0).resources())));
        dropOrphans(state);
        partitions.forEach(this::dropOrphans);
        return new WiredDataflow(
                List.of(entries),
                new Lookaheads(lookaheads),
                quietRuns(),
                List.copyOf(driven),
                new QueryWatermark(
                        List.copyOf(watermarks.values()), options.idleTimeoutMicros(), state, pipeline.context(0)),
                new StaticSlots(List.copyOf(lookups)),
                newContext(state, OF_QUERY, compiler, pipeline.context(0), new OperatorCounters())
                        .at(OF_QUERY),
                options.continuous());
    }

    /** Null unless the first three nodes are a stream, its watermark and an operator that takes runs, and no other has state or sees those rows. */
    private @Nullable QuietRuns quietRuns() {
        List<Node> nodes = graph.nodes();
        RunTaker taker = driven.size() == 1 && watermarks.size() == 1 && entries.length == 1
                ? driven.getFirst().runTaker()
                : null;
        return taker != null
                        && nodes.get(1).piece() instanceof Piece.Watch watch
                        && nodes.get(2).piece() instanceof Step
                        && nodes.get(2).inputs().equals(List.of(nodes.get(1)))
                        && consumersOf(nodes.get(0)).size() == 1
                        && consumersOf(nodes.get(1)).size() == 1
                        && watch.watermark().column() == taker.timeColumn()
                ? new QuietRuns(requireNonNull(watermarks.get(watch.watermark().declaration())), taker)
                : null;
    }

    /** Gives a node's rows to an operator of some section. */
    private void feed(Node node, int section, Operator consumer) {
        consumersOf(node).addFirst(pipeline.link(division.outputSection(node), section, columnsOf(node), consumer));
    }

    private int columnsOf(Node node) {
        return memo.once(() -> node.plan().schema().size());
    }

    private OperatorContext contextOf(Node node) {
        String prefix = names.prefixes().getOrDefault(node, SCRATCH + contexts.size() + "/");
        return newContext(state, prefix, compiler, pipeline.context(division.section(node)), new OperatorCounters())
                .at(placeOf(node))
                .filling(filling ? names.newParts().getOrDefault(node, Set.of()) : Set.of());
    }

    /** A change of the query that adds other kinds of steps leaves a node its place, and so its compiled classes. */
    private String placeOf(Node node) {
        return memo.once(() -> node.piece().getClass().getSimpleName()
                + graph.nodes().stream()
                        .takeWhile(other -> !other.equals(node))
                        .filter(other ->
                                other.piece().getClass() == node.piece().getClass())
                        .count());
    }

    private OperatorContext newContext(
            StateStore store, String prefix, ExpressionCompiler code, RowContext place, OperatorCounters counters) {
        OperatorContext context = new OperatorContext(store, prefix, code, place, options.settings(), counters);
        contexts.add(context);
        return context;
    }

    private StatefulOperator split(Node node, Step step, Splitting.ByKey keys, OperatorContext whole, Operator next) {
        BiFunction<StateStore, RowContext, OperatorContext> copies = (store, place) -> newContext(
                        store,
                        whole.statePrefix(),
                        store.equals(partitions.get(0)) ? compiler : sideCompiler,
                        place,
                        whole.counters())
                .at(placeOf(node));
        List<SplitOperator.Input> inputs = IntStream.range(0, node.inputs().size())
                .mapToObj(input -> new SplitOperator.Input(
                        columnsOf(node.inputs().get(input)),
                        keys.groupers().get(input).apply(copies.apply(state, whole.rows()))))
                .toList();
        return new SplitOperator(
                pipeline,
                division.section(node),
                new SplitOperator.Blueprint(copies, step::create, inputs, columnsOf(node), keys.endsOnlyChanges()),
                next);
    }

    /** Gives what takes the rows of each of the node's inputs. */
    private List<Operator> build(Node node, OperatorContext context, Operator next) {
        Piece piece = node.piece();
        if (piece instanceof Step step) {
            Splitting.ByKey keys = division.byKey(node);
            StatefulOperator operator =
                    keys == null ? step.create(context, next) : split(node, step, keys, context, next);
            driven.addFirst(new DrivenOperator(
                    step.state().kind(),
                    pipeline.relay(division.section(node), operator),
                    context,
                    timing(node, step)));
            lookAhead(operator.lookup(), step.input(), context);
            return operator.inputs();
        }
        if (piece instanceof Piece.Stateless stateless) {
            return List.of(stateless.factory().apply(context, next));
        }
        if (piece instanceof TableJoin lookup) {
            TableLookup join = context.own(TableLookup.class, LookupJoin.class, lookup.spec(), context, next);
            lookups.addFirst(table -> join.use(((LoadedTable) table).table()));
            lookAhead(join.lookup(), piece.inputs().get(0), context);
            return List.of(join);
        }
        if (piece instanceof Piece.Watch watch) {
            Watermark watermark = watch.watermark();
            Operator watcher =
                    requireNonNull(watermarks.get(watermark.declaration())).watch(watermark.column());
            return List.of(FanOuts.of(List.of(watcher, next), context));
        }
        if (piece instanceof Piece.Entry entry) {
            entries[memo.once(() -> graph.streams().indexOf(entry.relation()))] = next;
        }
        return Collections.nCopies(node.inputs().size(), piece instanceof Piece.Refusal refusal ? refusal : next);
    }

    /** An operator can see its keys ahead if they are columns of one stream. */
    private void lookAhead(@Nullable KeyedLookup lookup, Plan input, OperatorContext context) {
        if (lookup != null) {
            memo.once(() -> keyInStream(lookup, input))
                    .ifPresent(key -> lookaheads.get(key.stream).add(new Lookahead(lookup, key.columns, context)));
        }
    }

    private record StreamKey(int stream, List<Expression> columns) {}

    private Optional<StreamKey> keyInStream(KeyedLookup lookup, Plan input) {
        List<SourceColumn> sources = lookup.key().stream()
                .flatMap(value -> Stream.ofNullable(SourceColumn.of(input, value)))
                .toList();
        List<Relation> relations =
                sources.stream().map(SourceColumn::relation).distinct().toList();
        return sources.size() == lookup.key().size()
                        && relations.size() == 1
                        && graph.streams().contains(relations.get(0))
                ? Optional.of(new StreamKey(
                        graph.streams().indexOf(relations.get(0)),
                        sources.stream().<Expression>map(SourceColumn::column).toList()))
                : Optional.empty();
    }

    private DrivenOperator.Timing timing(Node node, Step step) {
        boolean hasWatermark = node.inputLagMicros() != Node.NO_WATERMARK;
        // Spark runs a batch without data for any aggregate that emits changes, whether or not it can evict.
        boolean updates = node.plan() instanceof Aggregate && node.mode() == OutputMode.UPDATE;
        return new DrivenOperator.Timing(
                hasWatermark && step.watermarkUse() != Step.WatermarkUse.NONE,
                Math.max(0, node.inputLagMicros()),
                hasWatermark && (updates || step.watermarkUse() == Step.WatermarkUse.EVICTS),
                step.emission() == Step.Emission.AT_BATCH_END,
                node.perEpoch(),
                step.needsTicks());
    }

    private InputWatermark.Declaration declaration(Watermark watermark) {
        List<Relation> streams = Plans.streams(watermark);
        return new InputWatermark.Declaration(
                watermark.schema().field(watermark.column()).name(),
                graph.streams().indexOf(streams.get(0)),
                streams.stream().distinct().count() == 1,
                watermark.delayMicros(),
                streams.stream().mapToLong(options.maxFutureSkewMicros()).min().orElseThrow());
    }

    private Deque<Operator> consumersOf(Node node) {
        return consumers.computeIfAbsent(node, _ignored -> new ArrayDeque<>());
    }

    private void dropOrphans(StateStore store) {
        store.names().stream()
                .filter(name -> name.startsWith(StateCatalog.OPERATORS))
                .filter(name -> contexts.stream().noneMatch(context -> context.uses(name)))
                .forEach(store::drop);
    }
}
