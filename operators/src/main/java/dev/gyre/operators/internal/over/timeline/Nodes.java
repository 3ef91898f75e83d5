package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import java.util.ArrayList;
import java.util.List;

/** Reads and creates the leaves and branches of the tree at hand. A branch's id is odd, and a leaf's even. */
final class Nodes {
    static final long ROOT = 1;

    /** The id that stands for the head among the leaves. */
    static final long HEAD = 0;

    final TreeKey key = new TreeKey();
    private final StateTable table;
    private final int generation;
    private final List<Migration> migrations;
    private final Node leaf;
    private final Node newLeaf;
    private final Node newBranch;
    private final List<Node> branches = new ArrayList<>();
    private long leafId = HEAD;

    Nodes(StateTable table, Blueprint blueprint, RowFormat format) {
        this.table = table;
        generation = blueprint.number();
        migrations = blueprint.generations().stream()
                .limit(generation)
                .map(old -> new Migration(old, blueprint))
                .toList();
        leaf = new Node(table.cursor(), format.stride());
        newLeaf = new Node(table.cursor(), format.stride());
        newBranch = new Node(table.cursor(), Node.VARIES);
    }

    static boolean isBranch(long id) {
        return (id & 1) != 0;
    }

    /** Turns to the tree of the head that the cursor is on. */
    void enter(StateCursor head) {
        key.ofHead(head);
        leafId = HEAD;
    }

    /** A leaf, valid until another is asked for. */
    Node leaf(long id) {
        if (id != leafId) {
            find(leaf, id);
            readRows(leaf);
            leafId = id;
        }
        return leaf;
    }

    /** Takes in the head or leaf that a node's cursor has gone to. */
    void readRows(Node rows) {
        int written = rows.read();
        if (written != generation) {
            migrations.get(written).rows(rows.cursor, rows.branched() ? Tree.BYTES : 0);
            rows.read();
        }
        rows.index();
    }

    /** A branch, valid until another is asked for at this depth. */
    Node branch(int depth, long id) {
        if (depth == branches.size()) {
            branches.add(new Node(table.cursor(), Node.VARIES));
        }
        Node branch = branches.get(depth);
        find(branch, id);
        int written = branch.read();
        if (written != generation) {
            migrations.get(written).branch(branch.cursor);
            branch.read();
        }
        return branch.index();
    }

    /** The branch that was last asked for at this depth. */
    Node branchAt(int depth) {
        return branches.get(depth);
    }

    /** An empty node with room for so many bytes of entries, valid until the next is made. */
    Node create(long id, int entryBytes) {
        Node node = isBranch(id) ? newBranch : newLeaf;
        key.findOrCreate(node.cursor, id, Node.HEADER_BYTES + entryBytes);
        return clear(node);
    }

    Node clear(Node node) {
        return node.clear(generation);
    }

    void deleteLeaf(long id) {
        key.delete(leaf.cursor, id);
        leafId = HEAD;
    }

    private void find(Node node, long id) {
        if (!key.find(node.cursor, id)) {
            throw new IllegalStateException("Node " + id + " is missing from " + table.name());
        }
    }
}
