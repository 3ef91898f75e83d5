package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Arena;
import dev.gyre.checkpoint.internal.memory.LongArray;
import java.util.Arrays;

/**
 * The records of a keyspace in the order of their creation. The order is found by a radix sort when it is asked for, so
 * that writes need not keep it. An entry is a record's sequence, its position, and its hash, by which it is found if it
 * moves before its turn.
 */
final class Scan {
    private static final int LONGS = 3;
    private static final int DIGIT_BITS = 10;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    /** Up to here an insertion sort is faster. */
    private static final int FEW = 48;

    private final Log log;
    private LongArray entries;
    private LongArray spare;
    private long[] digitStarts = {};
    private long count;
    private long current;
    private long lastSequence;
    private boolean inOrder;

    Scan(Arena arena, Log log) {
        this.log = log;
        entries = new LongArray(arena);
        spare = new LongArray(arena);
    }

    void start(Keyspace keyspace) {
        count = 0;
        current = -1;
        lastSequence = Long.MIN_VALUE;
        inOrder = true;
        entries.resize(LONGS * keyspace.rows());
        keyspace.list(this);
        if (inOrder) {
            return;
        }
        if (count <= FEW) {
            sortFew();
        } else {
            sortByDigits();
        }
    }

    void add(long position, long hash) {
        long sequence = LogRecord.sequence(log.address(position));
        inOrder &= sequence > lastSequence;
        lastSequence = sequence;
        put(entries, count++, sequence, position, hash);
    }

    boolean advance() {
        if (++current < count) {
            return true;
        }
        stop();
        return false;
    }

    /** Where the current record is by now, or {@link Log#NONE} if it is gone. */
    long positionIn(Keyspace keyspace) {
        long position = position(current);
        return position >= log.head() && LogRecord.kind(log.address(position)) == LogRecord.LIVE
                ? position
                : keyspace.index.find(hash(current), sequence(current));
    }

    void stop() {
        if (count > 0) {
            count = 0;
            entries.resize(0);
        }
    }

    void release() {
        count = 0;
        entries.release();
        spare.release();
    }

    private void sortFew() {
        for (long sorted = 1; sorted < count; sorted++) {
            long sequence = sequence(sorted);
            long position = position(sorted);
            long hash = hash(sorted);
            long place = sorted;
            for (; place > 0 && sequence(place - 1) > sequence; place--) {
                copy(place - 1, entries, place);
            }
            put(entries, place, sequence, position, hash);
        }
    }

    /** Looks only at the bits in which the sequences differ. */
    private void sortByDigits() {
        long least = Long.MAX_VALUE;
        for (long entry = 0; entry < count; entry++) {
            least = Math.min(least, sequence(entry));
        }
        long bits = 0;
        for (long entry = 0; entry < count; entry++) {
            bits |= sequence(entry) - least;
        }
        if (digitStarts.length == 0) {
            digitStarts = new long[DIGIT_MASK + 2];
        }
        spare.resize(LONGS * count);
        int endBit = Long.SIZE - Long.numberOfLeadingZeros(bits);
        for (int shift = Long.numberOfTrailingZeros(bits); shift < endBit; shift += DIGIT_BITS) {
            sortByDigit(least, shift);
        }
        spare.resize(0);
    }

    private void sortByDigit(long least, int shift) {
        Arrays.fill(digitStarts, 0);
        for (long entry = 0; entry < count; entry++) {
            digitStarts[digit(sequence(entry) - least, shift) + 1]++;
        }
        for (int digit = 1; digit < digitStarts.length; digit++) {
            digitStarts[digit] += digitStarts[digit - 1];
        }
        for (long entry = 0; entry < count; entry++) {
            copy(entry, spare, digitStarts[digit(sequence(entry) - least, shift)]++);
        }
        LongArray sorted = spare;
        spare = entries;
        entries = sorted;
    }

    private long sequence(long entry) {
        return entries.get(LONGS * entry);
    }

    private long position(long entry) {
        return entries.get(LONGS * entry + 1);
    }

    private long hash(long entry) {
        return entries.get(LONGS * entry + 2);
    }

    private void copy(long entry, LongArray to, long place) {
        put(to, place, sequence(entry), position(entry), hash(entry));
    }

    private static int digit(long value, int shift) {
        return (int) (value >>> shift) & DIGIT_MASK;
    }

    private static void put(LongArray array, long entry, long sequence, long position, long hash) {
        array.set(LONGS * entry, sequence);
        array.set(LONGS * entry + 1, position);
        array.set(LONGS * entry + 2, hash);
    }
}
