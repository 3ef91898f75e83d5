package dev.gyre.models.internal.format;

import java.util.Arrays;

/** A node of a decision tree, in terms that suit both XGBoost and LightGBM. Children are numbers of nodes. */
sealed interface Node {
    record Leaf(double value) implements Node {}

    /** A node with children. */
    sealed interface Split extends Node {
        int feature();

        int first();

        int second();
    }

    /** A value up to and including the threshold goes to the first child. */
    record Numeric(int feature, double threshold, Missing missing, int first, int second) implements Split {}

    /**
     * A value whose whole part is among the categories goes to the second child.
     *
     * @param lowest values below it are no category
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Categorical(
            int feature, int[] sortedCategories, double lowest, boolean missingIsMember, int first, int second)
            implements Split {
        boolean isMember(double value) {
            return Double.isNaN(value)
                    ? missingIsMember
                    : value >= lowest && Arrays.binarySearch(sortedCategories, (int) value) >= 0;
        }
    }

    /** Which values count as missing at a split, and which child they go to. */
    record Missing(boolean includesZero, boolean goesFirst) {}
}
