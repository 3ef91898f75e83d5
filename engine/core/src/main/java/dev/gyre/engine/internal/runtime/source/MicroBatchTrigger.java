package dev.gyre.engine.internal.runtime.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.runtime.agent.Agent;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.table.StaticTables;
import dev.gyre.engine.internal.runtime.table.TableRefresher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Runs one micro-batch after another: finds what the sources have, brings the static tables up to date, and publishes
 * the batch and its barrier. The rows of an {@code Input} belong to the batch whose barrier follows them.
 */
public final class MicroBatchTrigger implements Agent {
    /** How often the clock alone starts a batch, at most. */
    private static final long CLOCK_BATCH_MICROS = TimeUnit.SECONDS.toMicros(1);

    private final Driving driving;
    private final Barriers barriers;
    private final Scheduler scheduler;
    private final List<SplitCursor> cursors;
    private final WindowedSources windowed;
    private final StaticTables tables;
    private final TableRefresher models;
    private final BatchTables batchTables;
    private final BatchPlans plans;

    private final BooleanSupplier urgent;
    private final RingFeed feed;
    private final Polling polling;
    private long batchNanos;
    private long batchMicros;
    private boolean first = true;

    private record Part(SplitCursor cursor, Split split) {}

    public MicroBatchTrigger(
            Driving driving,
            List<SplitCursor> cursors,
            StaticTables tables,
            TableRefresher models,
            BatchPlans plans,
            BooleanSupplier urgent) {
        this.driving = driving;
        Map<Boolean, List<SplitCursor>> byWindow = cursors.stream().collect(Collectors.partitioningBy(cursor -> {
            Receipts receipts = driving.receipts(cursor);
            return receipts != null && receipts.windowed();
        }));
        this.cursors = requireNonNull(byWindow.get(false));
        windowed = new WindowedSources(driving, requireNonNull(byWindow.get(true)));
        this.tables = tables;
        this.models = models;
        this.plans = plans;

        this.urgent = urgent;
        barriers = driving.barriers();
        scheduler = driving.intake().scheduler();
        feed = new RingFeed(driving, false);
        polling = new Polling(scheduler);
        batchTables = new BatchTables(tables, driving);
        batchTables.expectBatch();
        batchMicros = scheduler.nowMicros();
    }

    @Override
    public int doWork() throws IOException {
        int work = 0;
        for (Receipts receipts : driving.receipts().values()) {
            work += receipts.deliver();
        }
        return work + windowed.read() + nextBatch();
    }

    private int nextBatch() throws IOException {
        if (barriers.finishing() || barriers.inFlight()) {
            return 0;
        }
        if (driving.lifecycle().stopping()) {
            // A planned batch cannot be cut short. If one is under way, recovery runs it whole.
            barriers.finish(!plans.recording());
            return 1;
        }
        if (!first && driving.schedule().kind() == Schedule.Kind.ONCE) {
            // Not before its batch is complete, because a stop waits only so long for a batch.
            driving.lifecycle().stop();
            return 1;
        }
        swapModelsBetweenBatches();
        long request = driving.demand().current();
        boolean asked = request != 0 && windowed.caughtUpWith(request);
        if (!asked && (driving.bounded() || untilDueNanos() > 0) && !urgent.getAsBoolean()) {
            return 0;
        }
        long lookNanos = scheduler.nanoTime();
        List<Part> parts = discover();
        polling.lookedSince(lookNanos);
        boolean read = !parts.isEmpty() || cursors.stream().anyMatch(SplitCursor::isOpen);
        if (cursors.stream().anyMatch(cursor -> cursor.source().outgrown())) {
            if (read) {
                run(parts, true);
            }
            driving.lifecycle().outgrow();
            return 1;
        }
        boolean forced = barriers.needsAnotherBatch() || clockMoved(asked);
        boolean wanted = read || forced || barriers.dirty();
        if (asked && !read && driving.demand().settle(wanted)) {
            if (driving.bounded()) {
                driving.lifecycle().stop();
            }
            return 1;
        }
        if (!wanted) {
            return 0;
        }
        run(parts, forced || read);
        return 1;
    }

    /** The rows of an {@code Input} are scored as they come, so they cannot wait for a batch to bring a new model. */
    private void swapModelsBetweenBatches() {
        if (!first && !plans.recording() && models.isAnyDue()) {
            synchronized (tables) {
                models.doWork();
            }
        }
    }

    private boolean clockMoved(boolean asked) {
        return driving.needsTicks() && scheduler.nowMicros() - batchMicros >= (asked ? 1 : CLOCK_BATCH_MICROS);
    }

    private List<Part> discover() throws IOException {
        List<Part> parts = new ArrayList<>();
        for (SplitCursor cursor : cursors) {
            List<Split> found;
            do {
                found = cursor.source().discover();
                found.forEach(split -> parts.add(new Part(cursor, split)));
            } while (!found.isEmpty() && driving.schedule().kind() == Schedule.Kind.ONCE);
        }
        return parts;
    }

    private void run(List<Part> parts, boolean forced) throws IOException {
        batchNanos = scheduler.nanoTime();
        batchMicros = scheduler.nowMicros();
        List<SplitCursor> unfinished =
                cursors.stream().filter(SplitCursor::isOpen).toList();
        Entry barrier = barriers.next(forced ? Events.FORCED : 0);

        boolean begun;
        synchronized (tables) {
            begun = begin(unfinished, parts, barrier);
        }
        if (begun && finish(unfinished) && read(parts)) {
            // On both sides, since a sender may come between either and the barrier.
            batchTables.expectBatch();
            barriers.post(barrier);
            batchTables.expectBatch();
        }
        polling.found();
    }

    private boolean begin(List<SplitCursor> unfinished, List<Part> parts, Entry barrier) throws IOException {
        List<Entry> opening = new ArrayList<>(List.of(Events.of(Events.TICK, batchMicros)));
        Optional.ofNullable(batchTables.refresh(batchMicros)).ifPresent(opening::add);
        // A registry is too slow to ask for every batch, and a model that fails to load must not fail the query.
        if (first) {
            models.refreshAll(opening::add);
        } else {
            models.refreshDue(opening::add);
        }
        first = false;
        if (plans.recording()) {
            plans.record(plan(opening, unfinished, parts, barrier));
        }
        return opening.stream().allMatch(feed::onEvent);
    }

    private static List<Entry> plan(
            List<Entry> opening, List<SplitCursor> unfinished, List<Part> parts, Entry barrier) {
        List<Entry> plan = new ArrayList<>(opening);
        unfinished.forEach(cursor -> plan.add(theRest(cursor)));
        for (Part part : parts) {
            plan.add(Events.of(part.cursor.stream(), part.split));
            plan.add(theRest(part.cursor));
        }
        plan.add(barrier);
        return plan;
    }

    private static Entry theRest(SplitCursor cursor) {
        return Events.of(Events.tag(Events.REREAD, cursor.stream()), Events.ALL_ROWS, 0);
    }

    private boolean finish(List<SplitCursor> unfinished) throws IOException {
        for (SplitCursor cursor : unfinished) {
            if (!feed.finish(cursor)) {
                return false;
            }
        }
        return true;
    }

    private boolean read(List<Part> parts) throws IOException {
        for (Part part : parts) {
            if (!skipUnread(part.cursor) || !feed.read(part.cursor, List.of(part.split))) {
                return false;
            }
        }
        return true;
    }

    /** A plan has no checksums, so its replay need not know what was skipped. */
    private boolean skipUnread(SplitCursor cursor) throws IOException {
        if (!plans.recording()) {
            return feed.skipUnread(cursor);
        }
        cursor.skip(driving.unreadColumns(cursor));
        return true;
    }

    private long untilDueNanos() {
        return first ? 0 : driving.schedule().intervalNanos() - (scheduler.nanoTime() - batchNanos);
    }

    @Override
    public long idleNanos() {
        long untilDue = untilDueNanos();
        return Math.min(
                windowed.idleNanos(), untilDue > 0 ? Math.min(untilDue, DEFAULT_IDLE_NANOS) : polling.idleNanos());
    }
}
