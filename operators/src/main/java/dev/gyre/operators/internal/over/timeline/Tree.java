package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.TimeColumn;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Finds rows among those that have left a key's head. Leaves hold the rows, and {@link Cuts} says where each node ends.
 * A row's rank is the number of rows before it. Freeing the oldest leaves changes no rank, and leaves their summaries in
 * the branches that remain.
 *
 * <p>The tree's own numbers open its head's trailer:
 *
 * <pre>
 * | kept from | time before that | head from | time before that | nodes made | rank and time for the next freeing |
 * </pre>
 */
final class Tree {
    static final int BYTES = 7 * Long.BYTES;

    /** More than the levels that a hash of 64 bits can give. */
    private static final int MOST_DEPTH = 24;

    private final Nodes nodes;
    private final int[] path = new int[MOST_DEPTH];
    private final long[] pathIds = new long[MOST_DEPTH];
    private int depth;

    long keptFrom;
    long timeBeforeKept;
    long headFrom;
    long timeBeforeHead;
    long nodesMade;

    /** The oldest leaf cannot be freed before a row has this rank, nor before this time has expired. */
    long freeingRank;

    long freeingTime;

    Tree(Nodes nodes) {
        this.nodes = nodes;
    }

    /** Becomes the tree of a key whose rows are all in its head. */
    void clear() {
        keptFrom = 0;
        timeBeforeKept = Long.MIN_VALUE;
        headFrom = 0;
        timeBeforeHead = Long.MIN_VALUE;
        nodesMade = 0;
        freeingRank = 0;
        freeingTime = Long.MIN_VALUE;
    }

    void read(UnsafeBuffer in, int at) {
        keptFrom = in.getLong(at);
        timeBeforeKept = in.getLong(at + Long.BYTES);
        headFrom = in.getLong(at + 2 * Long.BYTES);
        timeBeforeHead = in.getLong(at + 3 * Long.BYTES);
        nodesMade = in.getLong(at + 4 * Long.BYTES);
        freeingRank = in.getLong(at + 5 * Long.BYTES);
        freeingTime = in.getLong(at + 6 * Long.BYTES);
    }

    void write(SliceBuilder out) {
        out.appendLong(keptFrom).appendLong(timeBeforeKept);
        out.appendLong(headFrom).appendLong(timeBeforeHead);
        out.appendLong(nodesMade).appendLong(freeingRank).appendLong(freeingTime);
    }

    long newId(boolean branch) {
        return (++nodesMade << 1) | (branch ? 1 : 0);
    }

    /** The leaf that holds a row, which must be kept and before the head. The finger moves to it. */
    Node leafOf(long rank, Finger finger) {
        if (finger.isSet() && finger.start >= keptFrom && finger.start <= rank) {
            Node leaf = nodes.leaf(finger.leaf);
            if (rank < finger.start + leaf.count()) {
                return leaf;
            }
        }
        descendToRank(rank, finger);
        return nodes.leaf(finger.leaf);
    }

    /** The number of rows at or before a time that lies before the head, or of the freed rows if they are more. */
    long rankAfter(long time, Finger finger) {
        if (time < timeBeforeKept) {
            return keptFrom;
        }
        if (finger.isSet() && finger.start >= keptFrom && finger.timeBefore <= time) {
            Node leaf = nodes.leaf(finger.leaf);
            if (time < leaf.time(leaf.count() - 1)) {
                return finger.start + leaf.countUpTo(time);
            }
        }
        descend(false, time, finger);
        return finger.start + nodes.leaf(finger.leaf).countUpTo(time);
    }

    /** Goes down from the root, and notes the way for {@link #pathIndex}. */
    void descendToRank(long rank, Finger finger) {
        descend(true, rank, finger);
    }

    private void descend(boolean byRank, long target, Finger finger) {
        long id = Nodes.ROOT;
        long start = 0;
        long timeBefore = Long.MIN_VALUE;
        for (depth = 0; Nodes.isBranch(id); depth++) {
            Node branch = nodes.branch(depth, id);
            int index = 0;
            while (byRank ? Branch.rows(branch, index) <= target - start : branch.time(index) <= target) {
                start += Branch.rows(branch, index);
                timeBefore = branch.time(index++);
            }
            path[depth] = index;
            pathIds[depth] = id;
            id = Branch.child(branch, index);
        }
        finger.leaf = id;
        finger.start = start;
        finger.timeBefore = timeBefore;
    }

    /** The number of branches that the last descent passed. */
    int depth() {
        return depth;
    }

    /** The entry that the last descent took at a depth. */
    int pathIndex(int atDepth) {
        return path[atDepth];
    }

    long pathId(int atDepth) {
        return pathIds[atDepth];
    }

    /** Frees the oldest leaf, and the branches that end with it. */
    void freeOldestLeaf(Finger finger) {
        descendToRank(keptFrom, finger);
        Node parent = nodes.branchAt(depth - 1);
        keptFrom += Branch.rows(parent, path[depth - 1]);
        timeBeforeKept = parent.time(path[depth - 1]);
        nodes.deleteLeaf(finger.leaf);
        for (int up = depth - 1; path[up] == nodes.branchAt(up).count() - 1; up--) {
            nodes.branchAt(up).cursor.delete();
        }
    }

    /** Merges in the summaries of the largest nodes that make up a range of whole leaves, from left to right. */
    void mergeLeaves(long from, long to, FrameAggregator aggregator, Cell cell) {
        if (from < to) {
            merge(0, Nodes.ROOT, 0, from, to, aggregator, cell);
        }
    }

    private void merge(int atDepth, long id, long first, long from, long to, FrameAggregator aggregator, Cell cell) {
        Node branch = nodes.branch(atDepth, id);
        long start = first;
        for (int index = 0; index < branch.count() && start < to; index++) {
            long end = TimeColumn.plus(start, Branch.rows(branch, index));
            if (start >= from && end <= to) {
                aggregator.mergeSummary(cell, branch, index);
            } else if (end > from) {
                merge(atDepth + 1, Branch.child(branch, index), start, from, to, aggregator, cell);
            }
            start = end;
        }
    }
}
