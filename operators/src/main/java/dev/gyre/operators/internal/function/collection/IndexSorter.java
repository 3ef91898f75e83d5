package dev.gyre.operators.internal.function.collection;

import java.util.function.IntBinaryOperator;

/** A stable merge sort of the indexes of an array, in memory that it keeps. Owned by one thread. */
public final class IndexSorter {
    private int[] order = new int[0];
    private int[] spare = new int[0];

    /** The indexes from 0 to {@code size - 1} in the order of their elements, valid until the next call. */
    public int[] sort(int size, IntBinaryOperator comparator) {
        identity(size);
        for (int run = 1; run < size; run *= 2) {
            for (int from = 0; from < size; from += 2 * run) {
                merge(from, Math.min(size, from + run), Math.min(size, from + 2 * run), comparator);
            }
            int[] merged = spare;
            spare = order;
            order = merged;
        }
        return order;
    }

    /** The indexes in their own order, for the caller to rearrange. */
    int[] identity(int size) {
        if (size > order.length) {
            order = new int[Math.max(size, 2 * order.length)];
            spare = new int[order.length];
        }
        for (int i = 0; i < size; i++) {
            order[i] = i;
        }
        return order;
    }

    private void merge(int from, int middle, int to, IntBinaryOperator comparator) {
        int left = from;
        int right = middle;
        for (int i = from; i < to; i++) {
            boolean takeLeft = right == to || (left < middle && comparator.applyAsInt(order[right], order[left]) >= 0);
            spare[i] = takeLeft ? order[left++] : order[right++];
        }
    }
}
