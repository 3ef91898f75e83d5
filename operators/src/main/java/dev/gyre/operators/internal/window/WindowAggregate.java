package dev.gyre.operators.internal.window;

import dev.gyre.checkpoint.internal.state.SegmentedTable;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.group.ChangedGroups;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.GroupInput;
import dev.gyre.operators.internal.aggregate.group.GroupOutput;
import dev.gyre.operators.internal.aggregate.group.GroupRecords;
import dev.gyre.operators.internal.aggregate.group.Grouping;
import dev.gyre.operators.internal.aggregate.group.WaitingRows;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import org.jspecify.annotations.Nullable;

/**
 * {@code GROUP BY} with a tumbling or sliding window. Each window's groups are a segment of the state, named by the
 * window's end and dropped whole.
 */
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
    private final SegmentedTable table;
    private final StateCursor group;
    private final Pane pane;
    private final Panes panes;
    private final boolean byPanes;
    private final boolean mayWait;
    private final StateCursor awaited;
    private final WaitingRows waiting;
    private long awaitedWindow = SegmentedTable.NONE;
    private long watermark;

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
        windows = spec.windows();
        emit = spec.emit();
        closes = spec.closes();
        watermark = closes ? INITIAL_WATERMARK : Long.MIN_VALUE;
        input = new GroupInput(grouping, spec.time(), context);
        records = new GroupRecords(grouping, input.accumulators(), 0, context);
        output = new GroupOutput(grouping, input, context, next);
        changed = new ChangedGroups(context, this::emitChanged);
        guard = context.guard(grouping.input());
        table = context.state().segments(context.tableName("windows"));
        group = table.cursor();
        pane = new Pane(windows);
        panes = new Panes(windows, records, context, this::merge);
        // Panes merge out of order.
        byPanes = spec.gainsFromPanes() && !input.accumulators().ordered();
        mayWait = windows.overlap() == 1
                && emit != Emit.CHANGED
                && !input.accumulators().checks()
                && !context.isSplit();
        awaited = table.cursor();
        waiting = new WaitingRows(input, records, awaited);
    }

    @Override
    public void onRow(BinaryRow row) {
        try {
            BinaryRow arguments = input.arguments(row);
            if (arguments.isNull(input.timeColumn())) {
                return;
            }
            long time = arguments.getLong(input.timeColumn());
            if (pane.moveTo(time).lastWindow() <= watermark) {
                guard.dropLate(row);
                return;
            }
            Slice key = input.key().of(row);
            if (mayWait) {
                addLater(pane.lastWindow(), key, arguments);
            } else if (byPanes) {
                panes.add(pane, watermark, key, arguments);
            } else if (pane.firstWindow() == pane.lastWindow()) {
                add(pane.lastWindow(), key, arguments);
            } else {
                addToEach(key, arguments);
            }
            if (time < watermark) {
                guard.markLate();
            }
        } catch (DataException error) {
            guard.reject(row, error);
        }
    }

    private void addLater(long window, Slice key, BinaryRow arguments) {
        if (window != awaitedWindow) {
            waiting.flush();
            table.open(window, awaited);
            awaitedWindow = window;
        }
        waiting.add(key, arguments);
    }

    private void addToEach(Slice key, BinaryRow arguments) {
        long first = pane.firstWindowAfter(watermark);
        long more = (pane.lastWindow() - first) / windows.slideMicros();
        // One window's refusal must find the others unchanged. The first is checked as it is added to.
        for (long i = 1; i <= more && input.accumulators().checks(); i++) {
            boolean exists = table.select(first + i * windows.slideMicros(), group) && GroupRecords.find(group, key);
            records.check(group, exists, arguments);
        }
        for (long i = 0; i <= more; i++) {
            add(first + i * windows.slideMicros(), key, arguments);
        }
    }

    private void add(long window, Slice key, BinaryRow arguments) {
        table.open(window, group);
        records.add(group, key, arguments);
        if (emit == Emit.CHANGED) {
            changed.note(group, window, key);
        }
    }

    private void merge(long window, Slice key, Cell rows) {
        table.open(window, group);
        records.open(group, key);
        records.merge(group, rows);
        if (emit == Emit.CHANGED) {
            changed.note(group, window, key);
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
            if (nextWindow() <= watermark) {
                closeWindows();
            }
        }
    }

    private long nextWindow() {
        return Math.min(table.firstTime(), panes.due());
    }

    private void closeWindows() {
        waiting.flush();
        for (long window = nextWindow(); window <= watermark && window != SegmentedTable.NONE; window = nextWindow()) {
            if (window == panes.due()) {
                panes.deliver();
            }
            if (emit == Emit.CLOSED) {
                emitWindow(window);
            }
            table.drop(window);
        }
    }

    @Override
    public void onBatchEnd() {
        if (emit == Emit.CLOSED) {
            return;
        }
        waiting.flush();
        while (panes.due() != SegmentedTable.NONE) {
            panes.deliver();
        }
        changed.drain();
        if (emit == Emit.ALL) {
            for (long window = table.firstTime(); window != SegmentedTable.NONE; window = table.timeAfter(window)) {
                emitWindow(window);
            }
        }
    }

    private void emitWindow(long window) {
        if (table.select(window, group)) {
            output.setWindow(window - windows.lengthMicros(), window);
            output.emitAll(group, records);
        }
    }

    private void emitChanged(long window, Slice key) {
        table.select(window, group);
        GroupRecords.find(group, key);
        GroupRecords.markUnchanged(group);
        output.setWindow(window - windows.lengthMicros(), window);
        output.emit(key, records.read(group));
    }

    /** The cursor is in the window of the last row, which is nearly always that of the next ones. */
    @Override
    public @Nullable KeyedLookup lookup() {
        return mayWait || byPanes ? null : input.key().lookup(() -> KeyedLookup.ifLarge(table, group), records);
    }

    @Override
    public void flushState() {
        waiting.flush();
    }

    @Override
    public long stateRows() {
        waiting.flush();
        return table.rows() + panes.rows();
    }

    @Override
    public long stateBytes() {
        return table.bytes() + panes.bytes();
    }
}
