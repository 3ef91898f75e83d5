package dev.gyre.engine.internal.planner;

import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.engine.internal.Failures;
import dev.gyre.engine.internal.Redaction;
import dev.gyre.engine.internal.dataflow.MemoryRelation;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.dataflow.StoredResource;
import dev.gyre.engine.internal.optimizer.UnreadColumns;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.LocalRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.engine.internal.plan.Take;
import dev.gyre.engine.internal.planner.join.TableJoin;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.Resources;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.TimedOperator;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.join.LookupJoin;
import dev.gyre.operators.internal.join.table.LookupTable;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.OperatorCounters;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query without streams on the caller's thread, with the operators that streams use. Each relation pushes its
 * rows towards the result; an operator that holds rows back is told of the end of time once its input is done.
 */
public final class BatchRunner {
    private static final int ROWS_PER_INTERRUPT_CHECK = 1024;

    private final Settings settings;
    private final RelationReader reader;
    private final RowContext rows;
    private final PlanningContext planning;
    private final ExpressionCompiler compiler;
    private final MemoryBudget budget;
    private final IdentityHashMap<Plan, @Nullable KeptRows> kept = new IdentityHashMap<>();

    /** Takes the seed of random functions, and what {@code current_timestamp} gives. */
    BatchRunner(Settings settings, RelationReader reader, long seed, long clockMicros) {
        this.settings = settings;
        this.reader = reader;
        this.rows = new RowContext(
                seed, RejectedRows.FAIL, new Resources(resource -> ((StoredResource<?>) resource).load(reader)));
        this.planning = PlanningContext.ofBatch(settings);
        this.compiler = new ExpressionCompiler(settings);
        this.budget =
                new MemoryBudget(settings.limit(Limit.STATE_MEMORY_BYTES), settings.limit(Limit.STATE_DISK_BYTES));
        rows.tick(clockMicros);
    }

    /** Hands each row of an optimized plan's result to an operator. */
    public static void run(Plan plan, Settings settings, Operator result) {
        if (plan.streaming()) {
            throw new GyreException(
                    "UNSUPPORTED_STREAMING_OPERATION.BATCH_ACTION",
                    "A query that reads a stream has no final result to collect, show or write. Start it with writeStream().start().");
        }
        try {
            new BatchRunner(
                            settings,
                            RelationReader.skipping(UnreadColumns.of(List.of(plan))),
                            ThreadLocalRandom.current().nextLong(),
                            Values.micros(Instant.now()))
                    .runWhole(plan, result);
        } catch (RuntimeException failure) {
            throw settings.redactsValues() ? Redaction.of(failure, settings) : failure;
        }
    }

    /** Runs the table's side of a join, and indexes the result. */
    LoadedTable load(TableJoin lookup) {
        return load(lookup, this::runWhole);
    }

    private LoadedTable load(TableJoin lookup, BiConsumer<Plan, Operator> runner) {
        StateStore store = new StateStore(budget);
        try {
            LookupTable table = lookup.spec().newTable(context(store));
            runner.accept(lookup.table(), table);
            table.freeze();
            return new LoadedTable(table, store);
        } catch (RuntimeException | Error failure) {
            store.close();
            throw failure;
        }
    }

    /** A part that has several readers runs again for each, unless that could give them different rows. */
    private void runWhole(Plan plan, Operator result) {
        Set<Plan> read = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Plan> varying = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Plan step : Plans.steps(plan)) {
            if (step.inputs().stream().anyMatch(varying::contains)
                    || !PlanExpressions.of(step).stream().allMatch(Expressions::isDeterministic)) {
                varying.add(step);
            }
            for (Plan input : step.inputs()) {
                if (!read.add(input) && varying.contains(input)) {
                    kept.put(input, null);
                }
            }
        }
        try {
            run(plan, result);
        } catch (CheckpointException stateFailure) {
            throw Failures.of(stateFailure);
        } finally {
            kept.values().forEach(CloseHelper::close);
            kept.clear();
        }
    }

    private void run(Plan plan, Operator next) {
        if (kept.containsKey(plan)) {
            keptRows(plan).replay(numbering(next));
        } else {
            compute(plan, next);
        }
    }

    private KeptRows keptRows(Plan plan) {
        KeptRows known = kept.get(plan);
        if (known == null) {
            known = new KeptRows(plan.schema().size(), budget);
            kept.put(plan, known);
            compute(plan, known);
        }
        return known;
    }

    private void compute(Plan plan, Operator next) {
        if (plan instanceof Take take) {
            take(take, next);
        } else {
            run(Steps.plan(plan, planning, kept::containsKey), next);
        }
    }

    private void run(Piece piece, Operator next) {
        if (piece instanceof Piece.Entry entry) {
            read(entry.relation(), next);
        } else if (piece instanceof Piece.Stateless stateless) {
            try (StateStore unused = new StateStore(budget)) {
                run(stateless.input(), stateless.factory().apply(context(unused), next));
            }
        } else if (piece instanceof TableJoin lookup) {
            join(lookup, next);
        } else if (piece instanceof Step step) {
            runToEnd(step, next);
        } else {
            piece.inputs().forEach(input -> run(input, next));
        }
    }

    private Operator numbering(Operator next) {
        return row -> {
            rows.moveTo(rows.position() + 1);
            if (rows.position() % ROWS_PER_INTERRUPT_CHECK == 0
                    && Thread.currentThread().isInterrupted()) {
                throw new GyreException("INTERRUPTED", "The thread was interrupted while it ran a query.");
            }
            next.onRow(row);
        };
    }

    private void read(Relation relation, Operator next) {
        Operator numbered = numbering(next);
        if (relation instanceof ConnectorRelation connected) {
            reader.read(connected, numbered);
        } else if (relation instanceof LocalRelation local) {
            local.rows().forEach(numbered::onRow);
        } else {
            ((MemoryRelation) relation).rows().forEach(numbered::onRow);
        }
    }

    private void join(TableJoin lookup, Operator next) {
        try (LoadedTable loaded = load(lookup, this::run)) {
            LookupJoin join = new LookupJoin(lookup.spec(), context(loaded.store()), next);
            join.use(loaded.table());
            run(lookup.input(), join);
            join.finish();
        }
    }

    private void runToEnd(Step step, Operator next) {
        try (StateStore store = new StateStore(budget);
                StatefulOperator operator = step.create(context(store), next)) {
            run(step.input(), operator);
            operator.onWatermark(TimedOperator.END_OF_TIME);
            operator.onBatchEnd();
        }
    }

    private void take(Take take, Operator next) {
        if (take.count() == 0) {
            return;
        }
        long end = TimeColumn.plus(take.skipped(), take.count());
        Window window = new Window(take.skipped(), end, next);
        try {
            if (take.input() instanceof Sort sort) {
                runToEnd(new SortStep(sort, end), window);
            } else {
                run(take.input(), window);
            }
        } catch (Enough enough) {
            if (!enough.equals(window.enough)) {
                throw enough;
            }
        }
    }

    private OperatorContext context(StateStore store) {
        return new OperatorContext(store, "", compiler, rows, settings, new OperatorCounters());
    }

    /** Passes on the rows from one place up to another, and then stops its input. */
    private static final class Window implements Operator {
        final Enough enough = new Enough();
        private final long start;
        private final long end;
        private final Operator next;
        private long seen;

        Window(long start, long end, Operator next) {
            this.start = start;
            this.end = end;
            this.next = next;
        }

        @Override
        public void onRow(BinaryRow row) {
            if (seen++ >= start) {
                next.onRow(row);
            }
            if (seen == end) {
                throw enough;
            }
        }
    }

    /** Unwinds the operators before a limit, which would otherwise read all of their input. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        Enough() {
            super(null, null, false, false);
        }
    }
}
