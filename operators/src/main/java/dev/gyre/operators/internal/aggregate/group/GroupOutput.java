package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.ReleaseOrder;
import dev.gyre.operators.internal.stateful.RowGuard;

/** Makes a row of a group, its keys and then its results, and passes it on. */
public final class GroupOutput {
    private final Accumulators accumulators;
    private final GroupKey keys;
    private final int keyCount;
    private final int windowField;
    private final int firstResult;
    private final RowWriter writer;
    private final RowWriter failed;
    private final WindowValue window = new WindowValue();
    private final Slice scanned = new Slice();
    private final RowGuard guard;
    private final ReleaseOrder order;
    private final Operator next;
    private long windowEndMicros;

    public GroupOutput(Grouping grouping, GroupInput input, OperatorContext context, Operator next) {
        this.next = next;
        order = context.releaseOrder();
        accumulators = input.accumulators();
        keys = input.key();
        keyCount = grouping.keys().size();
        windowField = grouping.windowField();
        firstResult = keyCount + (windowField == Grouping.NO_WINDOW ? 0 : 1);
        writer = new RowWriter(
                firstResult + accumulators.size(), context.settings().maxRowBytes());
        failed = new RowWriter(keyCount, Integer.MAX_VALUE);
        guard = context.guard(grouping.keySchema());
    }

    /** The window of the groups that follow. */
    public void setWindow(long startMicros, long endMicros) {
        window.set(startMicros, endMicros);
        windowEndMicros = endMicros;
    }

    /** Emits a group. If a result fails, such as a sum of panes that overflows, its keys are rejected in its place. */
    public void emit(Slice key, Cell cell) {
        try {
            writer.reset();
            int keyIndex = 0;
            for (int field = 0; field < firstResult; field++) {
                if (field == windowField) {
                    writer.setSlice(field, window.slice());
                } else {
                    keys.write(key, keyIndex++, writer, field);
                }
            }
            accumulators.write(cell, writer, firstResult);
        } catch (DataException error) {
            reject(key, error);
            return;
        }
        next.onRow(writer.row());
    }

    /** Emits the group that a cursor is on, as one of many that leave by a time and then in the order of their creation. */
    public void emit(long time, StateCursor group, Slice key, GroupRecords records) {
        order.set(time, group.sequence());
        emit(key, records.read(group));
    }

    private void reject(Slice key, DataException error) {
        failed.reset();
        for (int i = 0; i < keyCount; i++) {
            keys.write(key, i, failed, i);
        }
        guard.reject(failed.row(), error);
    }

    /** Emits each group of the table or segment that the cursor is in, in the order of their creation. */
    public void emitAll(StateCursor groups, GroupRecords records) {
        groups.scan();
        while (groups.next()) {
            emit(windowEndMicros, groups, scanned.wrap(groups.key()), records);
        }
    }
}
