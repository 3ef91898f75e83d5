package dev.gyre.operators.internal.window;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.group.ChangedGroups;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.GroupInput;
import dev.gyre.operators.internal.aggregate.group.GroupKey;
import dev.gyre.operators.internal.aggregate.group.GroupOutput;
import dev.gyre.operators.internal.aggregate.group.GroupRecords;
import dev.gyre.operators.internal.aggregate.group.GroupVisitor;
import dev.gyre.operators.internal.aggregate.group.Grouping;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.RunTaker;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code GROUP BY} with a tumbling or sliding window. A window is known by its end, and its groups leave together. */
public final class WindowAggregate implements StatefulOperator {
    /** Up to this overlap, updating each window costs a row less than going by way of a pane. */
    private static final int MOST_WITHOUT_PANES = 2;

    private final Windows windows;
    private final Emit emit;
    private final boolean closes;
    private final GroupInput input;
    private final GroupRecords records;
    private final GroupOutput output;
    private final ChangedGroups changed;
    private final RowGuard guard;
    private final GroupKey keys;
    private final GroupsByTime groups;
    private final Pane pane;
    /** Also if rows do not go by them now, since they may have before a restart. */
    private final @Nullable Panes panes;

    private final GroupsByTime[] all;
    private final boolean byPanes;
    private final boolean mayWait;
    private final LongFunction<GroupVisitor> emitter = this::emitter;

    private long watermark;
    /** No window that holds a group ends before this, so that most moves of the watermark cost one comparison. */
    private long earliestEnd = Long.MIN_VALUE;

    /**
     * How the windows are made and emitted.
     *
     * @param closes whether the watermark closes them
     * @param batchesOfOne whether each row ends a batch
     */
    public record Spec(Windows windows, Expression time, Emit emit, boolean closes, boolean batchesOfOne) {
        /** Panes save nothing if every row emits all of its windows anyway. */
        public boolean gainsFromPanes() {
            return windows.overlap() > MOST_WITHOUT_PANES && !(emit == Emit.CHANGED && batchesOfOne);
        }
    }

    public WindowAggregate(Grouping grouping, Spec spec, OperatorContext context, Operator next) {
        this(grouping, spec, GroupsByTime.Room.usual(), context, next);
    }

    WindowAggregate(Grouping grouping, Spec spec, GroupsByTime.Room room, OperatorContext context, Operator next) {
        windows = spec.windows();
        emit = spec.emit();
        closes = spec.closes();
        watermark = closes ? INITIAL_WATERMARK : Long.MIN_VALUE;
        input = new GroupInput(grouping, spec.time(), context);
        records = new GroupRecords(grouping, input.accumulators(), 0, context);
        output = new GroupOutput(grouping, input, context, next);
        changed = new ChangedGroups(context, this::emitChanged);
        guard = context.guard(grouping.input());
        keys = input.key();
        groups = new GroupsByTime("windows", records, room, context);
        pane = new Pane(windows);
        panes = windows.overlap() > MOST_WITHOUT_PANES ? new Panes(windows, records, room, context, groups) : null;
        all = Stream.concat(Stream.of(groups), Stream.ofNullable(panes).flatMap(some -> some.held().stream()))
                .toArray(GroupsByTime[]::new);

        // Panes merge out of order.
        byPanes = spec.gainsFromPanes() && !input.accumulators().ordered();
        boolean unseen = !input.accumulators().checks() && !context.isSplit();
        mayWait = unseen && windows.overlap() == 1 && emit != Emit.CHANGED;
        if (mayWait) {
            groups.allowWaiting(input);
        } else if (unseen && byPanes && panes != null) {
            panes.allowWaiting(input);
        }
        if (emit == Emit.CHANGED) {
            groups.report(changed::note);
        }
    }

    @Override
    public void onRow(BinaryRow row) {
        try {
            BinaryRow arguments = input.arguments(row);
            if (arguments.isNull(input.timeColumn())) {
                return;
            }
            long time = arguments.getLong(input.timeColumn());
            long last = pane.moveTo(time).lastWindow();
            if (last <= watermark) {
                guard.dropLate(row);
                return;
            }
            if (pane.firstWindow() < earliestEnd) {
                earliestEnd = pane.firstWindow();
            }
            if (byPanes && panes != null) {
                panes.add(pane, watermark, keys, row, arguments);
            } else if (pane.firstWindow() == last) {
                groups.add(last, keys, row, arguments);
            } else {
                addToEach(keys.of(row), arguments);
            }

            if (time < watermark) {
                guard.markLate();
            }
        } catch (DataException error) {
            guard.reject(row, error);
        }
    }

    private void addToEach(Slice key, BinaryRow arguments) {
        long first = pane.firstWindowAfter(watermark);
        long more = (pane.lastWindow() - first) / windows.slideMicros();
        // One window's refusal must find the others unchanged. The first is checked as it is added to.
        for (long i = 1; i <= more && input.accumulators().checks(); i++) {
            groups.check(first + i * windows.slideMicros(), key, arguments);
        }
        for (long i = 0; i <= more; i++) {
            groups.add(first + i * windows.slideMicros(), key, arguments);
        }
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        if (closes) {
            watermark = eventTimeMicros;
            // Also if no window closes here, since one may in another partition, and all must emit at the same point.
            if (emit == Emit.CHANGED) {
                onBatchEnd();
            }
            if (earliestEnd <= watermark) {
                closeWindows();
            }
        }
    }

    private long nextWindow() {
        return panes == null ? groups.firstTime() : Math.min(groups.firstTime(), panes.due());
    }

    private void closeWindows() {
        long window = nextWindow();
        for (; window <= watermark && window != GroupsByTime.NONE; window = nextWindow()) {
            if (panes != null && window == panes.due()) {
                panes.deliver();
            }
            groups.remove(window, emit == Emit.CLOSED ? emitter(window) : null);
        }
        earliestEnd = window;
    }

    @Override
    public void onBatchEnd() {
        if (emit == Emit.CLOSED) {
            return;
        }
        deliverPanes();
        changed.drain();
        if (emit == Emit.ALL) {
            groups.visitAll(emitter);
        }
    }

    private void deliverPanes() {
        while (panes != null && panes.due() != GroupsByTime.NONE) {
            panes.deliver();
        }
    }

    @Override
    public void fillFrom(StatefulOperator twin) {
        WindowAggregate learned = (WindowAggregate) twin;
        Cell parts = new Cell();
        learned.deliverPanes();
        learned.groups.visitAll(
                window -> (sequence, key, cell) -> groups.mergeSilently(window, key, records.partsToFill(cell, parts)));
        earliestEnd = Long.MIN_VALUE;
    }

    private GroupOutput emitter(long window) {
        output.setWindow(window - windows.lengthMicros(), window);
        return output;
    }

    private void emitChanged(long window, Slice key) {
        StateCursor group = Objects.requireNonNull(groups.findStored(window, key));
        GroupRecords.markUnchanged(group);
        emitter(window).emit(key, records.read(group));
    }

    @Override
    public @Nullable KeyedLookup lookup() {
        return mayWait || byPanes ? null : keys.lookup(groups::toFetchFrom, records);
    }

    @Override
    public @Nullable RunTaker runTaker() {
        return mayWait && closes && input.readsInPlace() ? new Runs() : null;
    }

    /** Rows of the same window as the last one. */
    private final class Runs implements RunTaker {
        @Override
        public int timeColumn() {
            return input.timeColumn();
        }

        @Override
        public long fromMicros() {
            return Math.max(pane.start(), watermark);
        }

        @Override
        public long untilMicros() {
            return pane.end();
        }

        @Override
        public long dueMicros() {
            return Math.min(earliestEnd, pane.firstWindow());
        }

        @Override
        public void take(BinaryRow first, int stride, int count) {
            earliestEnd = dueMicros();
            groups.addRun(pane.lastWindow(), keys, first, stride, count);
        }
    }

    @Override
    public void flushState() {
        for (GroupsByTime each : all) {
            each.flush();
        }
        records.nextEpoch();
    }

    @Override
    public int doWork() {
        int work = 0;
        for (GroupsByTime each : all) {
            work += each.doWork();
        }
        return work;
    }

    @Override
    public long stateRows() {
        return sum(GroupsByTime::rows);
    }

    @Override
    public long updatedRows() {
        return records.updated() + sum(GroupsByTime::writtenPacked);
    }

    @Override
    public long removedRows() {
        return sum(GroupsByTime::removed);
    }

    @Override
    public long stateBytes() {
        return sum(GroupsByTime::bytes);
    }

    private long sum(ToLongFunction<GroupsByTime> figure) {
        long sum = 0;
        for (GroupsByTime each : all) {
            sum += figure.applyAsLong(each);
        }
        return sum;
    }
}
