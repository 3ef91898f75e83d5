package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import org.agrona.concurrent.UnsafeBuffer;

/** {@code GROUP BY} over one table of groups. Without keys it has a single group, which is there from the start. */
public final class KeyedAggregate implements StatefulOperator {
    private static final long NEVER = Long.MAX_VALUE;
    private static final UnsafeBuffer NO_KEY = new UnsafeBuffer(new byte[0]);

    private final GroupInput input;
    private final GroupRecords records;
    private final GroupOutput output;
    private final ChangedGroups changed;
    private final RowGuard guard;
    private final StateTable table;
    private final StateCursor group;
    private final TimerQueue closings;
    private final Emit emit;
    private final boolean global;
    private final boolean endless;
    private final TimeColumn keyTime;
    private final TimeColumn rowTime;
    private final long ttlMicros;

    private boolean globalChanged;
    private long watermark = INITIAL_WATERMARK;

    public KeyedAggregate(Grouping grouping, Emit emit, Lifetime lifetime, OperatorContext context, Operator next) {
        this.emit = emit;
        input = new GroupInput(grouping, null, context);
        records = new GroupRecords(grouping, input.accumulators(), 0, context);
        output = new GroupOutput(grouping, input.accumulators(), context, next);
        changed = new ChangedGroups(context, (time, key, offset, length) -> emitChanged(key, offset, length));
        guard = context.guard(grouping.input());
        table = context.state().table(context.tableName("groups"));
        group = table.cursor();
        closings = context.state().timers(context.tableName("closings"));
        global = grouping.keys().isEmpty();
        endless = lifetime instanceof Lifetime.Endless;
        keyTime = new TimeColumn(
                grouping.keySchema(), lifetime instanceof Lifetime.UntilKey until ? until.key() : TimeColumn.NONE);
        rowTime = new TimeColumn(
                grouping.input(), lifetime instanceof Lifetime.SinceLastRow idle ? idle.timeColumn() : TimeColumn.NONE);
        ttlMicros = lifetime instanceof Lifetime.SinceLastRow idle ? idle.ttlMicros() : NEVER;
        if (global) {
            records.open(group, NO_KEY, 0, 0);
        }
    }

    @Override
    public void onRow(BinaryRow row) {
        try {
            input.read(row);
            BinaryRow key = input.key();
            long closesAt = keyTime.of(key);
            if (closesAt <= watermark) {
                guard.dropLate(row);
                return;
            }
            if (records.add(group, key, input.arguments()) && closesAt != TimeColumn.NO_TIME) {
                closings.schedule(closesAt, key.buffer(), key.offset(), key.length());
            }
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        if (ttlMicros != NEVER) {
            keepAlive(rowTime.of(row));
        }
        if (global) {
            globalChanged = true;
        } else if (emit == Emit.CHANGED) {
            BinaryRow key = input.key();
            changed.note(group, 0, key.buffer(), key.offset(), key.length());
        }
    }

    /** A row that is behind the watermark, or has no time, counts as having come at the watermark. */
    private void keepAlive(long time) {
        long since = time == TimeColumn.NO_TIME ? watermark : Math.max(watermark, time);
        long expiry = TimeColumn.plus(since, ttlMicros);
        if (group.expiry() == NEVER || group.expiry() < expiry) {
            group.expireAt(expiry);
        }
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        if (endless) {
            return;
        }
        watermark = eventTimeMicros;
        changed.drain();
        if (ttlMicros != NEVER) {
            table.lowerHorizon(watermark);
            table.expireUpTo(watermark);
        }
        while (closings.poll(watermark)) {
            UnsafeBuffer key = closings.key();
            group.find(key, 0, key.capacity());
            if (emit == Emit.CLOSED) {
                output.emit(key, 0, key.capacity(), records.read(group));
            }
            group.delete();
        }
    }

    @Override
    public void onBetweenBatches() {
        if (!global || globalChanged || emit == Emit.ALL) {
            onBatchEnd();
        }
    }

    /** As in Spark, the single group counts as changed in every batch. */
    @Override
    public void onBatchEnd() {
        if (global) {
            globalChanged = false;
            group.find(NO_KEY, 0, 0);
            output.emit(NO_KEY, 0, 0, records.read(group));
        } else if (emit == Emit.ALL) {
            output.emitAll(group, records);
        } else {
            changed.drain();
        }
    }

    private void emitChanged(UnsafeBuffer key, int offset, int length) {
        group.find(key, offset, length);
        GroupRecords.markUnchanged(group);
        output.emit(key, offset, length, records.read(group));
    }

    @Override
    public long stateRows() {
        return table.rows();
    }

    @Override
    public long stateBytes() {
        return table.bytes() + closings.bytes();
    }
}
