package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.memory.HeapShare;
import dev.gyre.checkpoint.internal.memory.PackedRecords;
import dev.gyre.checkpoint.internal.state.NamedState;
import dev.gyre.checkpoint.internal.state.PackedTable;
import dev.gyre.checkpoint.internal.state.SegmentedTable;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The first groups of each time, in a {@link PackedTable}, where a row finds its group several times faster than in the
 * store. Each method that gives false has done nothing, and the group belongs in the store. That is so for all groups if
 * their cells grow, or if the operator is split, since its copies must agree on the order of all their groups.
 */
public final class PackedGroups {
    /** The heap that one operator may fill with packed groups. */
    public static final long HEAP_BYTES = Math.min(4L * PackedRecords.MOST_BYTES, HeapShare.bytes() / 16);

    /** A larger table is not worth a try. */
    private static final long TAKEN_OVER_BYTES = 4L * PackedRecords.MOST_BYTES;

    private final PackedTable table;
    private final Accumulators accumulators;
    private final int cellBytes;
    private final boolean possible;
    private final LongPredicate mayStart;
    private final Cell written = new Cell();
    private final Cell read = new Cell();
    private final Slice visited = new Slice();

    private long currentTime = SegmentedTable.NONE;
    private @Nullable PackedRecords current;

    /**
     * @param stored where the other groups are
     * @param mayStart whether a time's groups may be packed, which they may not once any of them is stored
     */
    public PackedGroups(
            NamedState stored,
            GroupRecords records,
            PackedRecords.Allowance allowance,
            LongPredicate mayStart,
            OperatorContext context) {
        context.tableName(stored.name().substring(context.statePrefix().length()) + PackedTable.IMAGES);
        accumulators = records.accumulators();
        cellBytes = accumulators.fixedBytes();
        table = new PackedTable(stored, records.prefix(), cellBytes, allowance);
        possible = !accumulators.grows() && !context.isSplit();
        this.mayStart = mayStart;
    }

    /** At a start, packs the groups that a restore has left in a table without segments, if all of them fit. */
    void takeOver(StateTable stored, GroupRecords records) {
        if (!possible || stored.rows() == 0 || stored.bytes() > TAKEN_OVER_BYTES) {
            return;
        }
        current = table.start(0);
        currentTime = 0;
        StateCursor group = stored.cursor();
        Slice key = new Slice();
        for (group.scan(); group.next(); ) {
            if (!merge(0, key.wrap(group.key()), records.read(group))) {
                table.drop(0);
                current = null;
                return;
            }
        }
        stored.clear();
        Objects.requireNonNull(current).nextRound();
    }

    /** Adds a row to a group. A {@code DataException} leaves no trace. */
    public boolean add(long time, Slice key, BinaryRow arguments) {
        PackedRecords groups = open(time);
        if (groups == null) {
            return false;
        }
        int countBefore = groups.count();
        int cell = open(groups, key);
        if (cell == PackedRecords.NONE) {
            return false;
        }
        try {
            add(groups, cell, arguments);
        } catch (DataException error) {
            if (groups.count() > countBefore) {
                groups.removeNewest();
            }
            throw error;
        }
        return true;
    }

    void add(PackedRecords groups, int cell, BinaryRow arguments) {
        accumulators.add(written.wrap(groups.buffer(), cell, cellBytes), arguments);
    }

    /** Adds each of the rows that lie at even steps to its cell, and leaves the view after the last. */
    void addAll(PackedRecords groups, int[] cells, BinaryRow row, int stride, int count) {
        Cell cell = written.wrap(groups.buffer(), 0, cellBytes);
        for (int i = 0; i < count; i++, row.moveBy(stride)) {
            accumulators.add(cell.moveTo(cells[i]), row);
        }
    }

    private static int open(PackedRecords groups, Slice key) {
        if (key.length() == Long.BYTES) {
            long number = key.longAt(0);
            return groups.open(PackedRecords.hash(number), number);
        }
        long hash = PackedRecords.hash(key.buffer(), key.offset(), key.length());
        return groups.open(hash, key.buffer(), key.offset(), key.length());
    }

    /** Takes later rows into a group. */
    public boolean merge(long time, Slice key, Cell later) {
        PackedRecords groups = open(time);
        int cell = groups == null ? PackedRecords.NONE : open(groups, key);
        if (groups == null || cell == PackedRecords.NONE) {
            return false;
        }
        accumulators.merge(written.wrap(groups.buffer(), cell, cellBytes), later);
        return true;
    }

    /** The cell of a group, for reading, or null. */
    public @Nullable Cell find(long time, Slice key) {
        PackedRecords groups = table.find(time);
        int cell = groups == null ? PackedRecords.NONE : groups.find(key.buffer(), key.offset(), key.length());
        return groups == null || cell == PackedRecords.NONE ? null : read.wrap(groups.buffer(), cell, cellBytes);
    }

    /** Visits the groups of a time in the order of their creation. */
    public void visit(long time, GroupVisitor visitor) {
        PackedRecords groups = table.find(time);
        if (groups == null) {
            return;
        }
        for (int record = PackedRecords.FIRST; record < groups.end(); ) {
            int key = record + Integer.BYTES;
            int keyBytes = groups.keyBytes(record);
            visitor.visit(
                    PackedTable.sequence(record),
                    visited.wrap(groups.buffer(), key, keyBytes),
                    read.wrap(groups.buffer(), key + keyBytes, cellBytes));
            record = PackedRecords.after(record, keyBytes, cellBytes);
        }
    }

    public void drop(long time) {
        table.drop(time);
        currentTime = SegmentedTable.NONE;
    }

    /** For its times, its size and its images. */
    public PackedTable table() {
        return table;
    }

    /** The packed groups of a time, or null if it can have none. */
    @Nullable
    PackedRecords open(long time) {
        if (time != currentTime) {
            moveTo(time);
        }
        return current;
    }

    private void moveTo(long time) {
        current = table.find(time);
        if (current == null && possible && mayStart.test(time)) {
            current = table.start(time);
        }
        currentTime = time;
    }
}
