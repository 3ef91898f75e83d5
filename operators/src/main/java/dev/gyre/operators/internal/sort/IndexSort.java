package dev.gyre.operators.internal.sort;

import java.util.function.IntBinaryOperator;

/** A stable merge sort of numbers that stand for rows, which the JDK offers only for objects. */
public final class IndexSort {
    private IndexSort() {}

    /** Sorts the first {@code size} of {@code indexes}. The scratch array must be as long. */
    public static void sort(int[] indexes, int[] scratch, int size, IntBinaryOperator order) {
        sortRange(indexes, scratch, 0, size, order);
    }

    private static void sortRange(int[] indexes, int[] scratch, int from, int to, IntBinaryOperator order) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sortRange(indexes, scratch, from, middle, order);
        sortRange(indexes, scratch, middle, to, order);
        if (order.applyAsInt(indexes[middle - 1], indexes[middle]) <= 0) {
            return;
        }
        System.arraycopy(indexes, from, scratch, from, middle - from);
        int right = middle;
        for (int left = from, out = from; left < middle; out++) {
            boolean takeRight = right < to && order.applyAsInt(indexes[right], scratch[left]) < 0;
            indexes[out] = takeRight ? indexes[right++] : scratch[left++];
        }
    }
}
