package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Arena;
import dev.gyre.checkpoint.internal.memory.LongArray;
import java.util.Arrays;

/**
 * The records of a keyspace in the order of their creation, as pairs of sequence and hash. The order is found by a radix
 * sort when it is asked for, so that writes need not keep it.
 */
final class Scan {
    private static final int DIGIT_BITS = 10;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
    /** Up to here an insertion sort is faster. */
    private static final int FEW = 48;

    private LongArray pairs;
    private LongArray spare;
    private long[] digitStarts = {};
    private long count;
    private long current;

    Scan(Arena arena) {
        pairs = new LongArray(arena);
        spare = new LongArray(arena);
    }

    void start(Keyspace keyspace) {
        pairs.resize(2 * keyspace.rows());
        keyspace.index.list(pairs);
        count = keyspace.rows();
        current = -1;
        if (count <= FEW) {
            sortFew();
        } else {
            sortByDigits();
        }
    }

    boolean advance() {
        if (++current < count) {
            return true;
        }
        stop();
        return false;
    }

    long sequence() {
        return pairs.get(2 * current);
    }

    long hash() {
        return pairs.get(2 * current + 1);
    }

    void stop() {
        if (count > 0) {
            count = 0;
            pairs.resize(0);
        }
    }

    void release() {
        count = 0;
        pairs.release();
        spare.release();
    }

    private void sortFew() {
        for (long sorted = 1; sorted < count; sorted++) {
            long sequence = pairs.get(2 * sorted);
            long hash = pairs.get(2 * sorted + 1);
            long place = sorted;
            for (; place > 0 && pairs.get(2 * place - 2) > sequence; place--) {
                put(pairs, place, pairs.get(2 * place - 2), pairs.get(2 * place - 1));
            }
            put(pairs, place, sequence, hash);
        }
    }

    /** Looks only at the bits in which the sequences differ. */
    private void sortByDigits() {
        long least = Long.MAX_VALUE;
        for (long pair = 0; pair < count; pair++) {
            least = Math.min(least, pairs.get(2 * pair));
        }
        long bits = 0;
        for (long pair = 0; pair < count; pair++) {
            bits |= pairs.get(2 * pair) - least;
        }
        if (digitStarts.length == 0) {
            digitStarts = new long[DIGIT_MASK + 2];
        }
        spare.resize(2 * count);
        int endBit = Long.SIZE - Long.numberOfLeadingZeros(bits);
        for (int shift = Long.numberOfTrailingZeros(bits); shift < endBit; shift += DIGIT_BITS) {
            sortByDigit(least, shift);
        }
        spare.resize(0);
    }

    private void sortByDigit(long least, int shift) {
        Arrays.fill(digitStarts, 0);
        for (long pair = 0; pair < count; pair++) {
            digitStarts[digit(pairs.get(2 * pair) - least, shift) + 1]++;
        }
        for (int digit = 1; digit < digitStarts.length; digit++) {
            digitStarts[digit] += digitStarts[digit - 1];
        }
        for (long pair = 0; pair < count; pair++) {
            long sequence = pairs.get(2 * pair);
            put(spare, digitStarts[digit(sequence - least, shift)]++, sequence, pairs.get(2 * pair + 1));
        }
        LongArray sorted = spare;
        spare = pairs;
        pairs = sorted;
    }

    private static int digit(long value, int shift) {
        return (int) (value >>> shift) & DIGIT_MASK;
    }

    private static void put(LongArray array, long pair, long sequence, long hash) {
        array.set(2 * pair, sequence);
        array.set(2 * pair + 1, hash);
    }
}
