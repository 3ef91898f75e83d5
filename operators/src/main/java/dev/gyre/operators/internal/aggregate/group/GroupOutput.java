package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import org.agrona.concurrent.UnsafeBuffer;

/** Makes a row of a group, its keys and then its results, and passes it on. */
public final class GroupOutput {
    private final Accumulators accumulators;
    private final Layout[] keyLayouts;
    private final int windowField;
    private final int firstResult;
    private final RowWriter writer;
    private final WindowValue window = new WindowValue();
    private final BinaryRow key;
    private final RowGuard guard;
    private final Operator next;

    public GroupOutput(Grouping grouping, Accumulators accumulators, OperatorContext context, Operator next) {
        this.accumulators = accumulators;
        this.next = next;
        keyLayouts =
                grouping.keys().stream().map(each -> Layout.of(each.type())).toArray(Layout[]::new);
        windowField = grouping.windowField();
        firstResult = keyLayouts.length + (windowField == Grouping.NO_WINDOW ? 0 : 1);
        writer = new RowWriter(
                firstResult + accumulators.size(), context.settings().maxRowBytes());
        key = new BinaryRow(keyLayouts.length);
        guard = context.guard(grouping.keySchema());
    }

    /** The window of the groups that follow. */
    public void setWindow(long startMicros, long endMicros) {
        window.set(startMicros, endMicros);
    }

    /** Emits a group. If a result fails, such as a sum of panes that overflows, its key is rejected in its place. */
    public void emit(UnsafeBuffer keyBytes, int offset, int length, Cell cell) {
        key.wrap(keyBytes, offset, length);
        try {
            writer.reset();
            int keyIndex = 0;
            for (int field = 0; field < firstResult; field++) {
                if (field == windowField) {
                    writer.setSlice(field, window.slice());
                } else {
                    writer.copy(field, key, keyIndex, keyLayouts[keyIndex++]);
                }
            }
            accumulators.write(cell, writer, firstResult);
        } catch (DataException error) {
            guard.reject(key, error);
            return;
        }
        next.onRow(writer.row());
    }

    /** Emits each group of the table or segment that the cursor is in, in the order of their creation. */
    public void emitAll(StateCursor groups, GroupRecords records) {
        groups.scan();
        while (groups.next()) {
            UnsafeBuffer keyBytes = groups.key();
            emit(keyBytes, 0, keyBytes.capacity(), records.read(groups));
        }
    }
}
