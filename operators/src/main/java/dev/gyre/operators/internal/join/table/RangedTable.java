package dev.gyre.operators.internal.join.table;

import dev.gyre.checkpoint.internal.memory.LongArray;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.join.RangeCondition;
import dev.gyre.operators.internal.join.RangeEnd;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are ranges, such as price bands or periods of validity. Each key's rows are sorted by their start,
 * and read as a binary tree whose root is the middle one. A node knows the highest end below it, so a lookup takes time
 * in the logarithm of the rows for each row that it finds.
 *
 * <pre>
 * key        | group number: 4 |
 * row number | row |
 * </pre>
 *
 * The tree takes 32 bytes a row once it is built, and spills with the rows.
 */
public final class RangedTable implements LookupTable {
    private final StateStore store;
    private final StateTable groups;
    private final StateTable rows;
    private final StateCursor group;
    private final StateCursor stored;
    private final RowKey key;
    private final RangeEnd start;
    private final RangeEnd end;
    private final int columns;
    private final LongArray groupOfRow;
    private final LongArray startOfRow;
    private final LongArray endOfRow;
    private final LongArray firstNodeOfGroup;
    private final LongArray rowOfNode;
    private final LongArray highestEndBelow;
    private int groupCount;
    private int size;

    public RangedTable(List<RowKey.Part> key, RangeCondition range, int columns, OperatorContext context) {
        this.store = context.state();
        this.groups = store.table("groups");
        this.rows = store.table("rows");
        this.group = groups.cursor();
        this.stored = rows.cursor();
        this.key = RowKey.of(key, context);
        this.start = new RangeEnd(range.tableStart(), Long.MIN_VALUE, context);
        this.end = new RangeEnd(range.tableEnd(), Long.MAX_VALUE, context);
        this.columns = columns;
        this.groupOfRow = store.workingArray();
        this.startOfRow = store.workingArray();
        this.endOfRow = store.workingArray();
        this.firstNodeOfGroup = store.workingArray();
        this.rowOfNode = store.workingArray();
        this.highestEndBelow = store.workingArray();
    }

    @Override
    public void onRow(BinaryRow row) {
        if (!key.read(row) || !start.read(row) || !end.read(row)) {
            return;
        }
        if (key.findOrCreate(group, Integer.BYTES)) {
            group.value().putInt(0, groupCount++);
        }
        append(groupOfRow, group.value().getInt(0));
        append(startOfRow, start.value());
        append(endOfRow, end.value());
        append(rowOfNode, size);
        stored.findOrCreate(size, row.length());
        stored.value().putBytes(0, row.buffer(), row.offset(), row.length());
        size = Math.incrementExact(size);
    }

    private void append(LongArray column, long value) {
        column.resize(size + 1L);
        column.set(size, value);
    }

    @Override
    public void freeze() {
        highestEndBelow.resize(size);
        sortNodes(0, size, highestEndBelow);
        firstNodeOfGroup.resize(groupCount + 1L);
        firstNodeOfGroup.set(0, 0);
        for (int node = 0; node < size; node++) {
            firstNodeOfGroup.set(groupOfRow.get(rowOfNode.get(node)) + 1, node + 1L);
        }
        groupOfRow.release();
        for (int i = 0; i < groupCount; i++) {
            findHighestEnd(firstNode(i), firstNode(i + 1));
        }
        store.freeze();
    }

    private int firstNode(int groupNumber) {
        return (int) firstNodeOfGroup.get(groupNumber);
    }

    /** A stable merge sort by group and start, in memory that may spill. */
    private void sortNodes(int from, int to, LongArray lowerHalf) {
        if (to - from > 1) {
            int middle = (from + to) >>> 1;
            sortNodes(from, middle, lowerHalf);
            sortNodes(middle, to, lowerHalf);
            for (int node = from; node < middle; node++) {
                lowerHalf.set(node, rowOfNode.get(node));
            }
            int upper = middle;
            for (int lower = from, node = from; lower < middle; node++) {
                boolean overtakes = upper < to && precedes(rowOfNode.get(upper), lowerHalf.get(lower));
                rowOfNode.set(node, overtakes ? rowOfNode.get(upper++) : lowerHalf.get(lower++));
            }
        }
    }

    private boolean precedes(long first, long second) {
        int byGroup = Long.compare(groupOfRow.get(first), groupOfRow.get(second));
        return byGroup != 0 ? byGroup < 0 : startOfRow.get(first) < startOfRow.get(second);
    }

    private long findHighestEnd(int from, int to) {
        if (from == to) {
            return Long.MIN_VALUE;
        }
        int root = (from + to) >>> 1;
        long below = Math.max(findHighestEnd(from, root), findHighestEnd(root + 1, to));
        long highest = Math.max(below, endOfRow.get(rowOfNode.get(root)));
        highestEndBelow.set(root, highest);
        return highest;
    }

    @Override
    public Candidates reader() {
        return new Reader();
    }

    /** Walks a tree in order, without recursion, so that a semi join can stop at its first match. */
    private final class Reader implements Candidates {
        private final StateCursor found = groups.cursor();
        private final StateCursor bytes = rows.cursor();
        private final BinaryRow row = new BinaryRow(columns);

        /** The nodes still to visit, deepest last, each with the end of the nodes to its right. */
        private final int[] roots = new int[Integer.SIZE];

        private final int[] limits = new int[Integer.SIZE];
        private int depth;
        private long startAtMost;
        private long endAtLeast;

        @Override
        public void find(RowKey key, long startAtMost, long endAtLeast) {
            this.startAtMost = startAtMost;
            this.endAtLeast = endAtLeast;
            depth = 0;
            if (key.find(found)) {
                int number = found.value().getInt(0);
                descend(firstNode(number), firstNode(number + 1));
            }
        }

        private void descend(int from, int to) {
            for (int limit = to; from < limit; ) {
                int root = (from + limit) >>> 1;
                if (highestEndBelow.get(root) < endAtLeast) {
                    return;
                }
                roots[depth] = root;
                limits[depth++] = limit;
                limit = root;
            }
        }

        @Override
        public @Nullable BinaryRow next() {
            while (depth > 0) {
                int root = roots[--depth];
                long number = rowOfNode.get(root);
                if (startOfRow.get(number) > startAtMost) {
                    depth = 0;
                    return null;
                }
                descend(root + 1, limits[depth]);
                if (endOfRow.get(number) >= endAtLeast) {
                    bytes.find(number);
                    return row.wrap(bytes.value(), 0, bytes.value().capacity());
                }
            }
            return null;
        }
    }
}
