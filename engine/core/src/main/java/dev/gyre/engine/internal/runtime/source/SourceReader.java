package dev.gyre.engine.internal.runtime.source;

import dev.gyre.connector.Split;
import dev.gyre.engine.internal.runtime.agent.Agent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads one source into the ring, under the continuous trigger. */
public final class SourceReader implements Agent {
    private static final int STEP_RECORDS = 1024;

    /** A source that awaits input hears no bell, so this is how long a request may go unnoticed. */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final SplitCursor cursor;
    private final Driving driving;

    private final RingFeed feed;
    private final @Nullable Receipts receipts;
    private final Polling polling;
    private final Deque<Split> waiting = new ArrayDeque<>();
    private @Nullable Goal goal;
    private volatile boolean loadingTable;
    private volatile long caughtUpWith;

    /** What a source had when it was asked. A busy one reaches that, though it may never have nothing new. */
    private record Goal(long request, BooleanSupplier reached) {}

    /** The cursor may be in the middle of a split. */
    public SourceReader(SplitCursor cursor, Driving driving, boolean loadsTable) {
        this.cursor = cursor;
        loadingTable = loadsTable;
        this.driving = driving;
        feed = new RingFeed(driving, true);
        receipts = driving.receipts(cursor);
        polling = new Polling(driving.intake().scheduler());
    }

    @Override
    public int doWork() throws IOException {
        if (receipts != null && receipts.deliver() > 0) {
            return 1;
        }
        // A change of the query waits only for the open splits that it has seen to lack a column. So this look must
        // come between opening a split and reading from it.
        if (!driving.lifecycle().stopping()
                && !driving.unreadColumns(cursor).containsAll(cursor.lacking())
                && cursor.mayReopen()) {
            feed.skipUnread(cursor);
            return 1;
        }
        if (driving.paused()) {
            return 0;
        }
        if (cursor.isOpen()) {
            feed.pump(cursor, STEP_RECORDS);
        } else if (!waiting.isEmpty()) {
            feed.skipUnread(cursor);
            feed.begin(cursor, waiting.removeFirst());
        } else {
            return discover();
        }
        polling.found();
        return 1;
    }

    @Override
    public boolean awaitWork() throws IOException {
        if (!cursor.source().awaitable()
                || driving.paused()
                || loadingTable
                || cursor.isOpen()
                || !waiting.isEmpty()
                || awaitsReceipts()) {
            return false;
        }
        waiting.addAll(cursor.source().await(Duration.ofNanos(withinPatience(LONGEST_WAIT_NANOS))));
        return true;
    }

    /** Whether a fresh look is wanted, which would tell nothing while the source is held back. */
    private boolean awaitsReceipts() {
        return receipts != null
                && receipts.holdBack()
                && (loadingTable || caughtUpWith != driving.demand().requested());
    }

    private long withinPatience(long nanos) {
        return receipts != null && receipts.windowed() ? Math.min(nanos, receipts.patienceNanos()) : nanos;
    }

    private int discover() throws IOException {
        if (goal != null && goal.reached.getAsBoolean()) {
            return catchUpWith(goal.request);
        }
        long request = driving.demand().requested();
        if (receipts != null && awaitsReceipts()) {
            receipts.hurry();
            return 0;
        }
        if (cursor.source().awaitable()) {
            // Only a request is worth a fresh look.
            if (caughtUpWith == request && !loadingTable) {
                return 0;
            }
            if (waiting.addAll(cursor.source().await(Duration.ZERO))) {
                return 1;
            }
        }
        long lookNanos = driving.intake().scheduler().nanoTime();
        waiting.addAll(cursor.source().discover());

        polling.lookedSince(lookNanos);
        if (!waiting.isEmpty()) {
            if (goal == null && (caughtUpWith != request || loadingTable)) {
                goal = new Goal(request, cursor.source().endOfLastLook());
            }
            return 1;
        }
        if (cursor.source().outgrown()) {
            driving.lifecycle().outgrow();
            return 1;
        }
        return caughtUpWith == request && !loadingTable ? 0 : catchUpWith(request);
    }

    private int catchUpWith(long request) {
        goal = null;
        loadingTable = false;
        caughtUpWith = request;
        driving.demand().ringAll();
        return 1;
    }

    /** Whether it fills a table of latest rows, and what it had at the start is not yet in the ring. */
    public boolean isLoadingTable() {
        return loadingTable;
    }

    /** Whether all that the source had when this was requested is in the ring. */
    boolean caughtUpWith(long request) {
        return caughtUpWith >= request;
    }

    @Override
    public long idleNanos() {
        return withinPatience(polling.idleNanos());
    }
}
