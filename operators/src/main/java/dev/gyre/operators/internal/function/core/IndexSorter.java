package dev.gyre.operators.internal.function.core;

import dev.gyre.operators.internal.sort.IndexSort;
import java.util.function.IntBinaryOperator;

/** Sorts positions by merging: stable, never worse than n log n whatever the order says, and without garbage. For one thread. */
public abstract class IndexSorter {
    private final IntBinaryOperator order = this::compare;
    private int[] sorted = new int[0];
    private int[] spare = new int[0];

    /** Compares what lies at two positions. */
    protected abstract int compare(int left, int right);

    /** The positions from 0 up to {@code size} in order, at the start of an array that is valid until the next call. */
    protected final int[] sort(int size) {
        if (sorted.length < size) {
            sorted = new int[Math.max(size, 2 * sorted.length)];
            spare = new int[sorted.length];
        }
        for (int i = 0; i < size; i++) {
            sorted[i] = i;
        }
        IndexSort.sort(sorted, spare, size, order);
        return sorted;
    }
}
