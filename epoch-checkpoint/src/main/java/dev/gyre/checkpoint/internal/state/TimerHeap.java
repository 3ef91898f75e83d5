package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Arena;
import dev.gyre.checkpoint.internal.memory.LongArray;

/** A native min-heap with four children to a node. An entry is a time, a sequence and a hash, ordered by the first two. */
final class TimerHeap {
    private static final int CHILDREN = 4;
    private static final int LONGS = 3;

    private final LongArray entries;
    private long size;

    TimerHeap(Arena arena) {
        entries = new LongArray(arena);
    }

    long size() {
        return size;
    }

    long time(long entry) {
        return entries.get(entry * LONGS);
    }

    long sequence(long entry) {
        return entries.get(entry * LONGS + 1);
    }

    long hash(long entry) {
        return entries.get(entry * LONGS + 2);
    }

    void add(long time, long sequence, long hash) {
        entries.resize((size + 1) * LONGS);
        put(rise(size++, time, sequence), time, sequence, hash);
    }

    void remove(long entry) {
        long last = --size;
        if (entry != last) {
            long time = time(last);
            long sequence = sequence(last);
            put(sink(rise(entry, time, sequence), time, sequence), time, sequence, hash(last));
        }
        entries.resize(size * LONGS);
    }

    void release() {
        size = 0;
        entries.release();
    }

    /** Moves a gap up to where such an entry belongs. */
    private long rise(long from, long time, long sequence) {
        long gap = from;
        while (gap > 0 && !isBefore((gap - 1) / CHILDREN, time, sequence)) {
            gap = fill(gap, (gap - 1) / CHILDREN);
        }
        return gap;
    }

    private long sink(long from, long time, long sequence) {
        long gap = from;
        while (gap * CHILDREN + 1 < size) {
            long least = gap * CHILDREN + 1;
            long end = Math.min(least + CHILDREN, size);
            for (long child = least + 1; child < end; child++) {
                if (isBefore(child, time(least), sequence(least))) {
                    least = child;
                }
            }
            if (!isBefore(least, time, sequence)) {
                break;
            }
            gap = fill(gap, least);
        }
        return gap;
    }

    private boolean isBefore(long entry, long time, long sequence) {
        return time(entry) < time || (time(entry) == time && sequence(entry) < sequence);
    }

    /** Fills a gap with an entry, and gives the gap which that leaves. */
    private long fill(long gap, long entry) {
        put(gap, time(entry), sequence(entry), hash(entry));
        return entry;
    }

    private void put(long entry, long time, long sequence, long hash) {
        entries.set(entry * LONGS, time);
        entries.set(entry * LONGS + 1, sequence);
        entries.set(entry * LONGS + 2, hash);
    }
}
