package dev.gyre.operators.internal.over.timeline;

/**
 * Where a key's rows are cut into nodes. Each row has a level, drawn from its time alone, and starts a new node at each
 * height below that level, as in a skip list.
 *
 * <p>So the nodes that lie inside a frame depend only on the rows of that frame, and with them the order in which
 * floating-point values are combined. Neither the order of arrival, nor the watermark, nor what has been freed can
 * change the last bit of an answer. The numbers here are part of the stored format.
 */
final class Cuts {
    /** The last rows of a frame, which are always added one by one. A key with no more than these is one record. */
    static final int LOOSE_ROWS = 24;

    /** A leaf has 16 rows on average. */
    private static final int LEAF_BITS = 4;

    /** A branch has 8 children on average. */
    private static final int BRANCH_BITS = 3;

    private static final long MIXER = 0xD6E8FEB86659FD93L;

    private Cuts() {}

    static int level(long time, int ties) {
        int zeros = Long.numberOfLeadingZeros(mix(time + (ties + 1L) * 0x9E3779B97F4A7C15L));
        return zeros < LEAF_BITS ? 0 : 1 + (zeros - LEAF_BITS) / BRANCH_BITS;
    }

    /** Spreads every bit of a number over the high bits of the result. */
    static long mix(long value) {
        long mixed = (value ^ (value >>> Integer.SIZE)) * MIXER;
        return (mixed ^ (mixed >>> Integer.SIZE)) * MIXER;
    }

    /** The level of a row in a head or a leaf. */
    static int level(Node rows, int index) {
        return level(rows.time(index), rows.tag(index));
    }
}
