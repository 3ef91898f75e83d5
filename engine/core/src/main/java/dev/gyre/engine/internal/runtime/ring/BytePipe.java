package dev.gyre.engine.internal.runtime.ring;

import com.lmax.disruptor.Sequence;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/** A ring of bytes from one writer to one reader at a time. A record of any length can be passed through in pieces. */
public final class BytePipe {
    private final UnsafeBuffer ring;
    private final int capacity;
    private final Sequence published = new Sequence(0);
    private final Sequence consumed = new Sequence(0);
    private long written;
    private long knownConsumed;

    /** The capacity is a power of two. */
    public BytePipe(int capacity) {
        this.capacity = capacity;
        ring = new UnsafeBuffer(new byte[capacity]);
    }

    /** Copies in as many of the bytes as fit in one piece, and returns how many. */
    public int write(UnsafeBuffer source, int offset, int length) {
        if (written + length - knownConsumed > capacity) {
            knownConsumed = consumed.get();
        }
        int at = (int) written & (capacity - 1);
        int count = (int) Math.min(Math.min(length, capacity - at), capacity - (written - knownConsumed));
        ring.putBytes(at, source, offset, count);
        written += count;
        return count;
    }

    /** Lets the reader see what has been written. */
    public void publish() {
        published.set(written);
    }

    /** Moves at most so many bytes to the end of the builder, and returns how many. */
    public int read(SliceBuilder into, int most) {
        long from = consumed.get();
        int at = (int) from & (capacity - 1);
        int count = (int) Math.min(Math.min(most, capacity - at), published.get() - from);
        if (count > 0) {
            into.append(ring, at, count);
            consumed.set(from + count);
        }
        return count;
    }

    /** The bytes that wait. Any thread may ask. */
    public int size() {
        long from = consumed.get();
        return (int) Math.min(capacity, published.get() - from);
    }

    public int capacity() {
        return capacity;
    }
}
