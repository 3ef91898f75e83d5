package dev.gyre.models.internal.format;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A decision tree that has been checked, with its nodes in breadth-first order, so that the root is node 0 and siblings
 * are neighbours.
 *
 * @param output the class or target that it adds to
 * @param firstChildren for each node, the place of its first child or, for a leaf, its own
 * @param depth the most splits that a row can pass
 */
record Tree(int output, List<Node> nodes, List<Integer> firstChildren, int depth) {
    /** Takes the nodes that the root, number 0, leads to. Others may be debris that pruning left. */
    static Tree of(int number, int output, int nodeCount, IntFunction<Node> stored) {
        List<Node> nodes = new ArrayList<>();
        List<Integer> firstChildren = new ArrayList<>();
        BitSet seen = new BitSet();
        IntFunction<Node> visit = node -> {
            if (node < 0 || node >= nodeCount) {
                throw InvalidModel.damaged("tree %d leads to a node %d that it does not have".formatted(number, node));
            }
            if (seen.get(node)) {
                throw InvalidModel.damaged("tree %d has a cycle or a shared branch at node %d".formatted(number, node));
            }
            seen.set(node);
            return stored.apply(node);
        };
        nodes.add(visit.apply(0));
        int levels = 0;
        for (int at = 0; at < nodes.size(); levels++) {
            for (int levelEnd = nodes.size(); at < levelEnd; at++) {
                if (nodes.get(at) instanceof Node.Split split) {
                    firstChildren.add(nodes.size());
                    nodes.add(visit.apply(split.first()));
                    nodes.add(visit.apply(split.second()));
                } else {
                    firstChildren.add(at);
                }
            }
        }
        return new Tree(output, nodes, firstChildren, levels - 1);
    }
}
