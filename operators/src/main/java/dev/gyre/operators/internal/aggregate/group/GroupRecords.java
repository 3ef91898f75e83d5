package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Reads and changes the records of groups, in whichever table a cursor is in.
 *
 * <pre>
 * value | number of the cell's layout: 4 | 1 if changed in this batch: 4 | bytes of the operator's own | {@link Cell} |
 * </pre>
 */
public final class GroupRecords {
    /** Where the operator's own bytes start. */
    public static final int OWN = 8;

    private static final int CHANGED = 4;

    private final Accumulators accumulators;
    private final CellLayouts layouts;
    private final int layout;
    private final int cellOffset;
    private final int fixedBytes;
    private final Cell written = new Cell();
    private final Cell read = new Cell();
    private final Cell old = new Cell();

    public GroupRecords(Grouping grouping, Accumulators accumulators, int ownBytes, OperatorContext context) {
        this.accumulators = accumulators;
        layouts = new CellLayouts(
                context.state().table(context.tableName("layouts")).shared(), accumulators, grouping.stateNames());
        layout = layouts.current();
        cellOffset = OWN + ownBytes;
        fixedBytes = accumulators.fixedBytes();
    }

    /** The size of the value of a group that has seen no row. */
    int valueBytes() {
        return cellOffset + fixedBytes;
    }

    /** Goes to a group for reading, and returns whether there is one. */
    public static boolean find(StateCursor group, Slice key) {
        return group.find(key.buffer(), key.offset(), key.length());
    }

    /** Goes to a group, and makes it if there is none. Returns whether it is new. */
    public boolean open(StateCursor group, Slice key) {
        boolean created = group.findOrCreate(key.buffer(), key.offset(), key.length(), valueBytes());
        if (created && layout != 0) {
            group.value().putInt(0, layout);
        }
        return created;
    }

    /** Adds a row to a key's group, and returns whether the group is new. A {@code DataException} leaves no trace. */
    public boolean add(StateCursor group, Slice key, BinaryRow arguments) {
        boolean created = open(group, key);
        try {
            add(group, arguments);
        } catch (DataException error) {
            if (created) {
                group.delete();
            }
            throw error;
        }
        return created;
    }

    /** Adds a row to the group that the cursor may write. */
    public void add(StateCursor group, BinaryRow arguments) {
        accumulators.add(view(group, written), arguments);
        if (written.moved()) {
            store(group, written);
        }
    }

    /** Raises what adding the row to a key's group would. */
    public void check(StateCursor group, boolean exists, BinaryRow arguments) {
        accumulators.check(exists ? read(group) : read.clear(fixedBytes), arguments);
    }

    /** Takes later rows into the group that the cursor may write. */
    public void merge(StateCursor group, Cell later) {
        accumulators.merge(view(group, written), later);
        if (written.moved()) {
            store(group, written);
        }
    }

    /** A cell that holds just this row. */
    public Cell alone(BinaryRow arguments, Cell cell) {
        accumulators.add(cell.clear(fixedBytes), arguments);
        return cell;
    }

    /** The group's cell, valid until this is next called or the cursor goes elsewhere. */
    public Cell read(StateCursor group) {
        return view(group, read);
    }

    /** Replaces the group's cell with one that lies elsewhere. */
    public void store(StateCursor group, Cell cell) {
        UnsafeBuffer value = group.resize(cellOffset + cell.length());
        value.putInt(0, layout);
        value.putBytes(cellOffset, cell.buffer(), cell.offset(), cell.length());
    }

    /** Marks the group that the cursor may write as changed, and returns whether it was not yet. */
    public static boolean markChanged(StateCursor group) {
        boolean first = group.value().getInt(CHANGED) == 0;
        group.value().putInt(CHANGED, 1);
        return first;
    }

    public static void markUnchanged(StateCursor group) {
        group.edit().putInt(CHANGED, 0);
    }

    private Cell view(StateCursor group, Cell cell) {
        UnsafeBuffer value = group.value();
        int length = value.capacity() - cellOffset;
        int stored = value.getInt(0);
        return stored == layout
                ? cell.wrap(value, cellOffset, length)
                : layouts.translate(old.wrap(value, cellOffset, length), stored, cell);
    }
}
