package dev.gyre.operators.internal.function.core;

/** Sorts positions by merging: stable, never worse than n log n whatever the order says, and without garbage. For one thread. */
public abstract class IndexSorter {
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
        for (int run = 1; run < size; run *= 2) {
            for (int start = 0; start < size; start += 2 * run) {
                merge(start, Math.min(start + run, size), Math.min(start + 2 * run, size));
            }
            int[] merged = spare;
            spare = sorted;
            sorted = merged;
        }
        return sorted;
    }

    private void merge(int start, int middle, int end) {
        int left = start;
        int right = middle;
        for (int i = start; i < end; i++) {
            boolean takeRight = left == middle || (right < end && compare(sorted[right], sorted[left]) < 0);
            spare[i] = takeRight ? sorted[right++] : sorted[left++];
        }
    }
}
