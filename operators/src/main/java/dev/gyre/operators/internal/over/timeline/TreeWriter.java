package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Puts rows into leaves, and mends the branches above them. */
final class TreeWriter {
    private final Tree tree;
    private final Nodes nodes;
    private final RowFormat format;
    private final FrameAggregator[] aggregators;
    private final Finger finger = new Finger();

    /** The entries that are to replace the one for a node that has changed. */
    private final SliceBuilder pieces = new SliceBuilder(Integer.MAX_VALUE);

    private int pieceCount;

    TreeWriter(Tree tree, Nodes nodes, RowFormat format, FrameAggregator[] aggregators) {
        this.tree = tree;
        this.nodes = nodes;
        this.format = format;
        this.aggregators = aggregators;
    }

    /** Makes a root whose only child is the head. */
    void plant() {
        clearPieces();
        describeOpen(0, Nodes.HEAD);
        replace(nodes.create(Nodes.ROOT, pieces.length()), 0, 0);
    }

    /** Moves the head's first rows into a new leaf. */
    void seal(Node head, int rows) {
        tree.descendToRank(tree.headFrom, finger);
        clearPieces();
        describe(head, 0, rows, copy(head, 0, rows, false));
        describeOpen(Cuts.level(head, rows), Nodes.HEAD);
        tree.headFrom += rows;
        tree.timeBeforeHead = head.time(rows - 1);
        head.remove(0, rows);
        mend();
    }

    /** Adds a row to the leaf of the row before it, or to the first leaf if there is none. */
    void insert(long rank, long time, int ties, BinaryRow row) {
        tree.descendToRank(Math.max(0, rank - 1), finger);
        Node leaf = nodes.leaf(finger.leaf);
        int index = (int) (rank - finger.start);
        leaf.insert(index, time, ties, row, format);
        leaf.save();
        if (rank == tree.headFrom) {
            tree.timeBeforeHead = time;
        }
        tree.headFrom++;
        cut(leaf, finger.leaf, 0);
        mend();
    }

    /** Carries the pieces up the way of the last descent, until a branch's own entry stays as it is. */
    private void mend() {
        int height = 1;
        for (int depth = tree.depth() - 1; depth >= 0; depth--, height++) {
            Node branch = nodes.branchAt(depth);
            replace(branch, tree.pathIndex(depth), tree.pathIndex(depth) + 1);
            if (isOpen(branch, branch.count()) && nextCut(branch, 0, height) == branch.count()) {
                return;
            }
            cut(branch, tree.pathId(depth), height);
        }
        Node root = nodes.branchAt(0);
        replace(root, 0, root.count());
        for (; nextCut(root, 0, height) < root.count(); height++) {
            cut(root, Nodes.ROOT, height);
            replace(root, 0, root.count());
        }
    }

    /** Cuts a node wherever it must be, and describes the pieces. The first keeps its record, unless it is the root. */
    private void cut(Node node, long id, int height) {
        clearPieces();
        int firstCut = nextCut(node, 0, height);
        for (int from = 0, to; from < node.count(); from = to) {
            to = nextCut(node, from, height);
            long piece = from == 0 && id != Nodes.ROOT ? id : copy(node, from, to, height > 0);
            if (height > 0 && isOpen(node, to)) {
                describeOpen(node.tag(from), piece);
            } else {
                describe(node, from, to, piece);
            }
        }
        if (firstCut < node.count()) {
            node.remove(firstCut, node.count());
            node.save();
        }
    }

    private static int nextCut(Node node, int from, int height) {
        int index = from + 1;
        while (index < node.count() && (height == 0 ? Cuts.level(node, index) : node.tag(index)) <= height) {
            index++;
        }
        return index;
    }

    private static boolean isOpen(Node branch, int end) {
        return Branch.rows(branch, end - 1) == Branch.OPEN;
    }

    private long copy(Node node, int from, int to, boolean branch) {
        long id = tree.newId(branch);
        Node piece = nodes.create(id, node.offset(to) - node.offset(from));
        piece.copy(node, from, to);
        piece.save();
        return id;
    }

    private void describe(Node node, int from, int to, long id) {
        boolean branch = Nodes.isBranch(id);
        long rows = 0;
        for (int index = from; index < to; index++) {
            rows += branch ? Branch.rows(node, index) : 1;
        }
        long firstTime = branch ? Branch.firstTime(node, from) : node.time(from);
        long lastTime = node.time(to - 1);
        int at = Branch.start(pieces, firstTime, lastTime, branch ? node.tag(from) : Cuts.level(node, from), rows, id);
        for (FrameAggregator aggregator : aggregators) {
            if (aggregator.needsSummary(rows, firstTime, lastTime)) {
                aggregator.appendSummary(pieces, node, branch, from, to);
            } else {
                Branch.appendNoSummary(pieces);
            }
        }
        finishPiece(at);
    }

    private void describeOpen(int level, long id) {
        finishPiece(Branch.start(pieces, Long.MAX_VALUE, Long.MAX_VALUE, level, Branch.OPEN, id));
    }

    private void finishPiece(int at) {
        Branch.finish(pieces, at);
        pieceCount++;
    }

    private void clearPieces() {
        pieces.clear();
        pieceCount = 0;
    }

    private void replace(Node branch, int from, int to) {
        branch.replace(from, to, pieces, pieceCount);
        branch.save();
    }
}
