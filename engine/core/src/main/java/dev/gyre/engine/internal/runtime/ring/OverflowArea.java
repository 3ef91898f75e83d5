package dev.gyre.engine.internal.runtime.ring;

import dev.gyre.checkpoint.internal.journal.Slots;
import org.agrona.BitUtil;

/**
 * Hands out the space for payloads that are too long for a slot. Space is taken in the order of the slots, so it comes
 * free in that order too. Callers hold this object's monitor from {@link #find} to {@link #take}.
 */
final class OverflowArea {
    static final int NO_ROOM = -1;

    private static final int SMALLEST_GROWTH_BYTES = 1 << 20;

    private final Slots slots;
    private long[] sequences = {};
    private int[] starts = {};
    private long oldest;
    private long next;
    private int end;

    OverflowArea(Slots slots) {
        this.slots = slots;
    }

    /** Where a payload can go, given the sequence up to which all readers are done. */
    int find(int bytes, long released) {
        while (oldest < next && sequences[index(oldest)] <= released) {
            oldest++;
        }
        if (oldest == next) {
            if (bytes > slots.overflowCapacity()) {
                long wanted = Math.max(SMALLEST_GROWTH_BYTES, 2L * bytes);
                slots.growOverflow((int) Math.min(wanted, slots.shape().overflowBytes()));
            }
            return 0;
        }
        int start = starts[index(oldest)];
        if (end <= start) {
            return bytes <= start - end ? end : NO_ROOM;
        }
        if (bytes <= slots.overflowCapacity() - end) {
            return end;
        }
        return bytes <= start ? 0 : NO_ROOM;
    }

    void take(long sequence, int offset, int bytes) {
        if (sequences.length == 0) {
            // Twice the slots, since more of them may have come free after find looked.
            sequences = new long[2 * slots.shape().count()];
            starts = new int[sequences.length];
        }
        sequences[index(next)] = sequence;
        starts[index(next)] = offset;
        next++;
        end = offset + BitUtil.align(bytes, Long.BYTES);
    }

    private int index(long number) {
        return (int) number & (sequences.length - 1);
    }
}
