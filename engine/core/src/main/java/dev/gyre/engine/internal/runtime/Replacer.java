package dev.gyre.engine.internal.runtime;

import dev.gyre.DataFrame;
import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.state.Layouts;
import dev.gyre.connector.Sink;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.sink.AnyColumns;
import dev.gyre.engine.internal.runtime.source.Barriers;
import dev.gyre.operators.internal.Names;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes a running query, on the thread that asks for it, one change at a time. The swap is part of a barrier, so each epoch is of one plan. */
final class Replacer {
    private static final Logger LOG = LoggerFactory.getLogger(Replacer.class);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Recovered parts;
    private final Query query;
    private final Barriers barriers;
    private final Runnable keepTablesCurrent;
    private final Lock turn = new ReentrantLock();
    private QuerySpec spec;
    private PhysicalPlan plan;
    private Layouts layouts;
    private volatile boolean needsTicks;
    private volatile List<Set<String>> unread;

    Replacer(Recovered parts, Query query, Barriers barriers, Runnable keepTablesCurrent) {
        this.parts = parts;
        this.query = query;
        this.barriers = barriers;
        this.keepTablesCurrent = keepTablesCurrent;
        spec = parts.spec();
        plan = parts.plan();
        layouts = parts.workshop().layouts();
        needsTicks = parts.needsTicks();
        unread = parts.unreadColumns(spec);
    }

    /** The columns of a stream that no query will read of the rows that are decoded now. */
    Set<String> unreadColumns(int stream) {
        return unread.get(stream);
    }

    /** Whether the clock alone can cause output of the plan that runs now. */
    boolean needsTicks() {
        return needsTicks;
    }

    void replace(DataFrame first, List<DataFrame> others) {
        turn.lock();
        try {
            checkFrames(first, others);
            QuerySpec nextSpec = spec.with(spec.script().replacedBy(first, others));
            PhysicalPlan unordered = nextSpec.plan(plan.copies());
            checkStreams(unordered);
            PhysicalPlan nextPlan = unordered.succeeding(plan);
            checkOutputs(nextSpec, nextPlan);
            PhysicalPlan.Change change = nextPlan.changeFrom(plan.describeState());
            parts.workshop()
                    .warmUp()
                    .run(nextSpec, nextPlan, spec.options().warmUpMicros(), query.lifecycle()::stopping);
            try {
                awaitColumns(parts.unreadColumns(nextSpec));
                swap(nextSpec, nextPlan, change);
            } finally {
                unread = parts.unreadColumns(spec);
            }
            awaitCommit();
        } finally {
            turn.unlock();
        }
    }

    private void checkFrames(DataFrame first, List<DataFrame> others) {
        int moreWriters = spec.script().frames().size() - 1;
        if (!others.isEmpty() && others.size() != moreWriters) {
            throw refusal(
                    "it has %d writer(s) after the first, and %d DataFrame(s) were given for them"
                            .formatted(moreWriters, others.size()),
                    "Give one for each, or none.");
        }
        if (!first.isStreaming() || !others.stream().allMatch(DataFrame::isStreaming)) {
            throw refusal("the new DataFrame reads no stream", "Build it on the query's inputs.");
        }
    }

    private void checkStreams(PhysicalPlan next) {
        if (!Set.copyOf(next.streams()).equals(Set.copyOf(plan.streams()))) {
            throw refusal(
                    "it reads %s, and the new one reads %s".formatted(identities(plan), identities(next)),
                    "Streams and their options can change only at a restart.");
        }
        if (next.lanes() != plan.lanes()) {
            throw refusal(
                    "under parallelism, only one of the two queries has an operator that is split by key",
                    "Restart it.");
        }
    }

    private static String identities(PhysicalPlan plan) {
        return plan.streams().stream().map(Relation::identity).collect(Collectors.joining(" and "));
    }

    private void checkOutputs(QuerySpec nextSpec, PhysicalPlan next) {
        for (int stream = 0; stream < plan.streams().size(); stream++) {
            if (plan.streams().get(stream) instanceof InputTable input
                    && plan.whyNotCallable(stream) == null
                    && next.whyNotCallable(stream) != null) {
                throw refusal(
                        "calls of %s would fail, as %s".formatted(input.name(), next.whyNotCallable(stream)),
                        "Restart it, if it is not to be called.");
            }
        }
        for (int output = 0; output < spec.results().size(); output++) {
            Sink sink = spec.results().get(output).sink();
            String before = columns(spec.results().get(output));
            String after = columns(nextSpec.results().get(output));
            if (sink != null && !(sink instanceof AnyColumns) && !before.equals(after)) {
                throw refusal(
                        "its sink %s takes (%s), and not (%s)".formatted(sink.destination(), before, after),
                        "Select the same columns, or restart it.");
            }
        }
    }

    private static String columns(QuerySpec.Result result) {
        return result.output().plan().schema().fields().stream()
                .map(field -> Names.quote(field.name()) + " " + field.dataType().sql())
                .collect(Collectors.joining(", "));
    }

    /**
     * Has the sources decode what either query reads. Under the continuous trigger a split that is open goes on past the swap, so
     * this waits until its source has opened it again. The rows that lack a column are then all in the ring.
     */
    private void awaitColumns(List<Set<String>> unreadByNext) {
        unread = IntStream.range(0, unread.size())
                .mapToObj(stream -> unread.get(stream).stream()
                        .filter(unreadByNext.get(stream)::contains)
                        .collect(Collectors.toUnmodifiableSet()))
                .toList();
        parts.demand().ringAll();
        long startNanos = query.scheduler().nanoTime();
        while (spec.schedule().continuous()
                && !parts.cursors().values().stream()
                        .allMatch(cursor -> unread.get(cursor.stream()).containsAll(cursor.lacking()))) {
            requireRunning();
            Query.throwIfInterrupted();
            if (query.scheduler().nanoTime() - startNanos > PATIENCE_NANOS) {
                throw refusal(
                        "a source has not come to give the new columns in 30 seconds (%s)"
                                .formatted(query.status().message()),
                        "Try again when it has finished the file that it is reading.");
            }
            query.scheduler().park(POLL_NANOS);
        }
    }

    private void swap(QuerySpec nextSpec, PhysicalPlan nextPlan, PhysicalPlan.Change change) {
        requireRunning();
        List<String> known = plan.warnings();
        try (Handover handover = new Handover(parts, layouts, nextSpec, nextPlan, change.shiftsOutput(), query)) {
            awaitSwap(handover);
            spec = nextSpec;
            plan = nextPlan;
            layouts = handover.layouts();
            needsTicks = handover.needsTicks();
        }
        Stream.concat(nextPlan.warnings().stream().filter(warning -> !known.contains(warning)), change.notes().stream())
                .forEach(warning -> LOG.warn("Query {}: {}", query.label(), warning));

        query.onReplaced(spec, plan);
        keepTablesCurrent.run();
    }

    /** A micro-batch may take any time, but an epoch that takes so long is stuck. */
    private void awaitSwap(Handover handover) {
        Scheduler scheduler = query.scheduler();
        long startNanos = scheduler.nanoTime();
        barriers.order(handover);
        parts.demand().ringAll();
        while (!handover.isSettled()) {
            boolean overdue = spec.schedule().continuous() && scheduler.nanoTime() - startNanos > PATIENCE_NANOS;
            if (overdue
                    || query.lifecycle().stopping()
                    || Thread.currentThread().isInterrupted()) {
                handover.callOff();
            }
            scheduler.park(POLL_NANOS);
        }
        barriers.order(null);
        if (!handover.swapped()) {
            query.await(handover::calledOff);
            requireRunning();
            Query.throwIfInterrupted();
            throw refusal(
                    "the epoch before the change has not ended in 30 seconds (%s)"
                            .formatted(query.status().message()),
                    "Try again when it has.");
        }
    }

    /** After this no crash replays a row of the old query through the new one. The change stands even if it takes too long. */
    private void awaitCommit() {
        Scheduler scheduler = query.scheduler();
        long startNanos = scheduler.nanoTime();
        while (!barriers.hasCommittedOrder()
                && !query.lifecycle().halted()
                && !Thread.currentThread().isInterrupted()
                && scheduler.nanoTime() - startNanos < PATIENCE_NANOS) {
            scheduler.park(POLL_NANOS);
        }
        query.exception().ifPresent(failure -> {
            throw failure;
        });
    }

    private void requireRunning() {
        if (query.lifecycle().stopping()) {
            throw query.lifecycle().refusal();
        }
    }

    private GyreException refusal(String cause, String cure) {
        return new GyreException(
                "QUERY_CANNOT_BE_REPLACED",
                "The query %s goes on unchanged, because %s. %s".formatted(query.label(), cause, cure));
    }
}
