package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The keys of the records that belong to one tree: {@code | partitioning key | tree: 8 | record: 8 |}. A tree is named
 * by its head's sequence, so a key that expires and returns does not meet the remains of its earlier self.
 */
final class TreeKey {
    static final int SUFFIX_BYTES = 2 * Long.BYTES;

    private final SliceBuilder bytes = new SliceBuilder(Integer.MAX_VALUE);

    /** Becomes that of the head that the cursor is on. */
    void ofHead(StateCursor head) {
        UnsafeBuffer key = head.key();
        bytes.clear().append(key, 0, key.capacity()).appendLong(head.sequence()).appendLong(0);
    }

    /** Becomes the one that the timer which was polled last was scheduled with. */
    void ofTimer(TimerQueue timers) {
        bytes.clear().append(timers.key(), 0, timers.key().capacity()).appendLong(0);
    }

    void schedule(TimerQueue timers, long time) {
        timers.schedule(time, bytes.buffer(), 0, bytes.length() - Long.BYTES);
    }

    /** Goes to the tree's head, unless that has expired. */
    boolean findHead(StateCursor heads) {
        int keyBytes = bytes.length() - SUFFIX_BYTES;
        return heads.find(bytes.buffer(), 0, keyBytes)
                && heads.sequence() == bytes.buffer().getLong(keyBytes);
    }

    boolean find(StateCursor cursor, long record) {
        return cursor.find(with(record), 0, bytes.length());
    }

    boolean findOrCreate(StateCursor cursor, long record, int valueBytes) {
        return cursor.findOrCreate(with(record), 0, bytes.length(), valueBytes);
    }

    void delete(StateCursor cursor, long record) {
        if (find(cursor, record)) {
            cursor.delete();
        }
    }

    private UnsafeBuffer with(long record) {
        bytes.buffer().putLong(bytes.length() - Long.BYTES, record);
        return bytes.buffer();
    }
}
