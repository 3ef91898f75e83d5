package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A reusable view of one record that lists entries in the order of their times: rows in a head or a leaf, {@link Branch}
 * entries above them.
 *
 * <pre>
 * record | generation: 31 bits, branched: 1 bit | entries: 4 | entry | entry | ... | trailer, in a branched head |
 * entry  | time: 8 | bytes: 4 | tag: 4 | ... |
 * </pre>
 *
 * Entries that all have one size do not state it, and may use those four bytes otherwise.
 */
final class Node {
    static final int HEADER_BYTES = 8;
    static final int ENTRY_LENGTH = 8;
    static final int ENTRY_TAG = 12;

    /** The stride of entries that differ in size. */
    static final int VARIES = 0;

    private static final int COUNT = 4;
    private static final int BRANCHED = 1;

    final StateCursor cursor;
    final UnsafeBuffer buffer;
    private final int stride;
    private int[] offsets = new int[1];
    private int count;

    Node(StateCursor cursor, int stride) {
        this.cursor = cursor;
        this.buffer = cursor.value();
        this.stride = stride;
    }

    static int generation(UnsafeBuffer record) {
        return record.getInt(0) >>> 1;
    }

    static int count(UnsafeBuffer record) {
        return record.getInt(COUNT);
    }

    static void stamp(UnsafeBuffer record, int generation) {
        record.putInt(0, (generation << 1) | (record.getInt(0) & BRANCHED));
    }

    /** Takes in the record that the cursor has gone to. */
    Node read() {
        count = count(buffer);
        if (stride == VARIES) {
            index(0);
        }
        return this;
    }

    /** Stands for a record that does not exist. */
    void readNothing() {
        count = 0;
        offsets[0] = HEADER_BYTES;
    }

    private void index(int from) {
        if (offsets.length <= count) {
            offsets = Arrays.copyOf(offsets, 2 * count);
        }
        offsets[0] = HEADER_BYTES;
        for (int i = from; i < count; i++) {
            offsets[i + 1] = offsets[i] + buffer.getInt(offsets[i] + ENTRY_LENGTH);
        }
    }

    boolean branched() {
        return (buffer.getInt(0) & BRANCHED) != 0;
    }

    void markBranched() {
        cursor.edit().putInt(0, buffer.getInt(0) | BRANCHED);
    }

    int count() {
        return count;
    }

    /** Where an entry starts. The index after the last gives the end of them all. */
    int offset(int index) {
        return stride == VARIES ? offsets[index] : HEADER_BYTES + index * stride;
    }

    long time(int index) {
        return buffer.getLong(offset(index));
    }

    int tag(int index) {
        return buffer.getInt(offset(index) + ENTRY_TAG);
    }

    /** The number of entries at or before a time. */
    int countUpTo(long time) {
        if (count == 0 || time(count - 1) <= time) {
            return count;
        }
        int index = 0;
        while (time(index) <= time) {
            index++;
        }
        return index;
    }

    /**
     * Takes out the entries in a range, and leaves room of so many bytes in their place. The record then ends with its
     * last entry. {@link #filled} must follow.
     *
     * @return where the room starts
     */
    int makeRoom(int from, int to, int bytes) {
        int at = offset(from);
        int rest = offset(to);
        int restBytes = offset(count) - rest;
        int size = at + bytes + restBytes;
        if (size > buffer.capacity()) {
            cursor.resize(size);
        } else {
            cursor.edit();
        }
        if (restBytes > 0) {
            buffer.putBytes(at + bytes, buffer, rest, restBytes);
        }
        if (size < buffer.capacity()) {
            cursor.resize(size);
        }
        count -= to - from;
        return at;
    }

    /** The room at this index now holds so many entries. */
    void filled(int index, int entries) {
        count += entries;
        buffer.putInt(COUNT, count);
        if (stride == VARIES) {
            index(index);
        }
    }

    void remove(int from, int to) {
        makeRoom(from, to, 0);
        filled(from, 0);
    }

    /** Takes out the first entries and keeps the record's size, as the row at hand is about to need the room. */
    void removeFirst(int entries) {
        int rest = offset(entries);
        cursor.edit().putBytes(HEADER_BYTES, buffer, rest, offset(count) - rest);
        count -= entries;
        filled(0, 0);
    }

    /** Fills this empty node with a range of another's entries. */
    void copy(Node other, int from, int to) {
        int bytes = other.offset(to) - other.offset(from);
        int at = makeRoom(0, 0, bytes);
        buffer.putBytes(at, other.buffer, other.offset(from), bytes);
        filled(0, to - from);
    }
}
