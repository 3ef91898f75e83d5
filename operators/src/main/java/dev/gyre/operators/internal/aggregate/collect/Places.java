package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.sort.IndexSort;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** A reusable list of places in a cell, to be sorted by what lies there. */
final class Places {
    private int[] places = new int[16];
    private int[] scratch = new int[16];
    private int size;

    void clear() {
        size = 0;
    }

    void add(int place) {
        if (size == places.length) {
            places = Arrays.copyOf(places, 2 * size);
            scratch = new int[2 * size];
        }
        places[size++] = place;
    }

    int size() {
        return size;
    }

    int get(int rank) {
        return places[rank];
    }

    void sort(IntBinaryOperator order) {
        IndexSort.sort(places, scratch, size, order);
    }
}
