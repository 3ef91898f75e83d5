package dev.gyre.models.internal.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Trees laid out to find one row's leaves quickly.
 *
 * <p>Walking one tree after another is slow for two reasons: each step waits for the one before, and which way it goes
 * cannot be predicted. So all trees go down one level at a time, which gives the processor independent steps to
 * overlap, and a step is arithmetic: the next node is the first child plus the sign bit of threshold minus value. A
 * leaf is its own first child and compares zero with zero, so a row that has arrived stays there.
 *
 * <p>Missing values need no branch either. A split reads an <i>operand</i>: a feature in which what counts as missing
 * has been replaced by the infinity that leads the right way.
 */
final class Forest {
    private static final int ZERO_OPERAND = 0;

    /** By node: its first child in the high half, and in the low its operand or the complement of its categorical split. */
    private final long[] links;
    /** By node. */
    private final double[] thresholds;

    private final double[] leafValues;

    private final Operand[] operands;
    private final Node.Categorical[] categoricals;
    /** The trees' roots, deepest tree first, so that those still on their way lead the array. */
    private final int[] roots;

    private final int[] treesAtLevel;
    /** By tree, its place among the roots. */
    private final int[] places;

    private record Operand(int feature, Node.Missing missing) {
        double of(double[] features) {
            double value = features[feature];
            if (Double.isNaN(value) || (missing.includesZero() && value == 0)) {
                return missing.goesFirst() ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            }
            return finite(value);
        }
    }

    Forest(List<Tree> trees) {
        int nodeCount = trees.stream().mapToInt(tree -> tree.nodes().size()).sum();
        links = new long[nodeCount];
        thresholds = new double[nodeCount];
        leafValues = new double[nodeCount];
        roots = new int[trees.size()];
        places = new int[trees.size()];
        treesAtLevel = new int[trees.stream().mapToInt(Tree::depth).max().orElse(0)];

        Map<Operand, Integer> operandNumbers = new LinkedHashMap<>();
        List<Node.Categorical> categoricalSplits = new ArrayList<>();
        List<Integer> deepestFirst = IntStream.range(0, trees.size())
                .boxed()
                .sorted(Comparator.comparingInt(tree -> -trees.get(tree).depth()))
                .toList();
        int root = 0;
        for (int place = 0; place < roots.length; place++) {
            Tree tree = trees.get(deepestFirst.get(place));
            places[deepestFirst.get(place)] = place;
            roots[place] = root;
            Arrays.fill(treesAtLevel, 0, tree.depth(), place + 1);
            layOut(tree, root, operandNumbers, categoricalSplits);
            root += tree.nodes().size();
        }
        operands = operandNumbers.keySet().toArray(Operand[]::new);
        categoricals = categoricalSplits.toArray(Node.Categorical[]::new);
    }

    private void layOut(
            Tree tree, int root, Map<Operand, Integer> operandNumbers, List<Node.Categorical> categoricalSplits) {
        for (int i = 0; i < tree.nodes().size(); i++) {
            Node node = tree.nodes().get(i);
            int operand = ZERO_OPERAND;
            if (node instanceof Node.Numeric split) {
                if (Double.isNaN(split.threshold())) {
                    throw InvalidModel.damaged("a threshold is not a number");
                }
                operand = operandNumbers.computeIfAbsent(
                        new Operand(split.feature(), split.missing()), added -> operandNumbers.size() + 1);
                // Adding zero turns -0.0 into 0.0, whose difference from a zero has no sign.
                thresholds[root + i] = finite(split.threshold()) + 0.0;
            } else if (node instanceof Node.Categorical split) {
                operand = ~categoricalSplits.size();
                categoricalSplits.add(split);
            } else {
                leafValues[root + i] = ((Node.Leaf) node).value();
            }
            long firstChild = (long) root + tree.firstChildren().get(i);
            links[root + i] = firstChild << Integer.SIZE | Integer.toUnsignedLong(operand);
        }
    }

    /** The infinities stand for missing values alone. */
    private static double finite(double value) {
        return Double.isInfinite(value) ? Math.copySign(Double.MAX_VALUE, value) : value;
    }

    /** Where one row stands in each tree. It belongs to one thread. */
    final class Walk {
        private final double[] values = new double[operands.length + 1];
        private final int[] nodes = new int[roots.length];

        void descend(double[] features) {
            for (int i = 0; i < operands.length; i++) {
                values[i + 1] = operands[i].of(features);
            }
            System.arraycopy(roots, 0, nodes, 0, roots.length);
            for (int trees : treesAtLevel) {
                if (!step(trees, features)) {
                    return;
                }
            }
        }

        /** Says whether the row moved in any tree. */
        private boolean step(int trees, double[] features) {
            int moved = 0;
            for (int tree = 0; tree < trees; tree++) {
                int node = nodes[tree];
                long link = links[node];
                int operand = (int) link;
                int next = (int) (link >>> Integer.SIZE);
                if (operand >= 0) {
                    next += (int) (Double.doubleToRawLongBits(thresholds[node] - values[operand]) >>> 63);
                } else {
                    Node.Categorical split = categoricals[~operand];
                    next += split.isMember(features[split.feature()]) ? 1 : 0;
                }
                nodes[tree] = next;
                moved |= next ^ node;
            }
            return moved != 0;
        }

        double leafValue(int tree) {
            return leafValues[nodes[places[tree]]];
        }
    }
}
