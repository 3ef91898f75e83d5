package dev.gyre.operators.internal.join;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.sort.IndexSort;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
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
 * The tree itself is on the heap, at 32 bytes a row.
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
    private final IntArrayList groupOfRow = new IntArrayList();
    private final LongArrayList startOfRow = new LongArrayList();
    private final LongArrayList endOfRow = new LongArrayList();
    private int groupCount;
    private int[] firstNodeOfGroup = {};
    private int[] rowOfNode = {};
    private long[] highestEndBelow = {};

    public RangedTable(List<RowKey.Part> key, RangeCondition range, int columns, OperatorContext context) {
        this.store = context.state();
        this.groups = store.table("groups");
        this.rows = store.table("rows");
        this.group = groups.cursor();
        this.stored = rows.cursor();
        this.key = new RowKey(key, context);
        this.start = new RangeEnd(range.tableStart(), Long.MIN_VALUE, context);
        this.end = new RangeEnd(range.tableEnd(), Long.MAX_VALUE, context);
        this.columns = columns;
    }

    @Override
    public void onRow(BinaryRow row) {
        if (!key.read(row) || !start.read(row) || !end.read(row)) {
            return;
        }
        if (key.findOrCreate(group, Integer.BYTES)) {
            group.value().putInt(0, groupCount++);
        }
        groupOfRow.addInt(group.value().getInt(0));
        stored.findOrCreate(startOfRow.size(), row.length());
        stored.value().putBytes(0, row.buffer(), row.offset(), row.length());
        startOfRow.addLong(start.value());
        endOfRow.addLong(end.value());
    }

    @Override
    public void freeze() {
        int size = groupOfRow.size();
        rowOfNode = IntStream.range(0, size).toArray();
        IndexSort.sort(rowOfNode, new int[size], size, this::compareRows);
        firstNodeOfGroup = new int[groupCount + 1];
        for (int node = 0; node < size; node++) {
            firstNodeOfGroup[groupOfRow.getInt(rowOfNode[node]) + 1] = node + 1;
        }
        highestEndBelow = new long[size];
        for (int i = 0; i < groupCount; i++) {
            findHighestEnd(firstNodeOfGroup[i], firstNodeOfGroup[i + 1]);
        }
        store.freeze();
    }

    private int compareRows(int first, int second) {
        int byGroup = Integer.compare(groupOfRow.getInt(first), groupOfRow.getInt(second));
        return byGroup != 0 ? byGroup : Long.compare(startOfRow.getLong(first), startOfRow.getLong(second));
    }

    private long findHighestEnd(int from, int to) {
        if (from == to) {
            return Long.MIN_VALUE;
        }
        int root = (from + to) >>> 1;
        long below = Math.max(findHighestEnd(from, root), findHighestEnd(root + 1, to));
        highestEndBelow[root] = Math.max(below, endOfRow.getLong(rowOfNode[root]));
        return highestEndBelow[root];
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
                descend(firstNodeOfGroup[number], firstNodeOfGroup[number + 1]);
            }
        }

        private void descend(int from, int to) {
            for (int limit = to; from < limit; ) {
                int root = (from + limit) >>> 1;
                if (highestEndBelow[root] < endAtLeast) {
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
                int number = rowOfNode[root];
                if (startOfRow.getLong(number) > startAtMost) {
                    depth = 0;
                    return null;
                }
                descend(root + 1, limits[depth]);
                if (endOfRow.getLong(number) >= endAtLeast) {
                    bytes.find(number);
                    return row.wrap(bytes.value(), 0, bytes.value().capacity());
                }
            }
            return null;
        }
    }
}
