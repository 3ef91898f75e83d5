package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A set of timers, each a time and a key, that fire by time and then in the order in which they were scheduled.
 *
 * <p>A timer is a record whose key ends in its time, so it is checkpointed like any other. A heap orders the records,
 * and is built again by a restore. A cancelled timer leaves its entry in the heap, to be weeded out later.
 */
public final class TimerQueue extends NamedState {
    /** The next time of an empty queue. */
    public static final long NONE = Long.MAX_VALUE;

    /** How many entries a cancellation looks at while most of the heap is dead. */
    private static final int WEEDING_STEPS = 4;

    private final TimerHeap heap;
    private final Key probe;
    private final UnsafeBuffer shortKey = new UnsafeBuffer(new byte[2 * Long.BYTES]);
    private final KeyCopy firedKey = new KeyCopy();
    private long firedTime;
    private long weeded;

    TimerQueue(StateStore store, String name) {
        super(store, name);
        heap = new TimerHeap(store.arena);
        probe = new Key(store.hashSeed);
        keySuffixBytes = Long.BYTES;
    }

    /** Adds a timer. Returns false, and keeps its place in the order, if it is there already. */
    public boolean schedule(long time, long key) {
        return schedule(time, probe.set(key, time));
    }

    public boolean schedule(long time, long first, long second) {
        return schedule(time, pair(first, second), 0, 2 * Long.BYTES);
    }

    public boolean schedule(long time, DirectBuffer key, int offset, int length) {
        return schedule(time, probe.set(key, offset, length, time));
    }

    /** Removes a timer. Returns whether it was there. */
    public boolean cancel(long time, long key) {
        return cancel(probe.set(key, time));
    }

    public boolean cancel(long time, long first, long second) {
        return cancel(time, pair(first, second), 0, 2 * Long.BYTES);
    }

    public boolean cancel(long time, DirectBuffer key, int offset, int length) {
        return cancel(probe.set(key, offset, length, time));
    }

    /** The time of the first timer, or {@link #NONE}. */
    public long nextTime() {
        while (heap.size() > 0 && positionOf(0) == Log.NONE) {
            heap.remove(0);
        }
        return heap.size() == 0 ? NONE : heap.time(0);
    }

    /** Removes the first timer, if its time is at or before {@code upTo}, and shows it in {@link #time} and {@link #key}. */
    public boolean poll(long upTo) {
        while (heap.size() > 0 && heap.time(0) <= upTo) {
            long time = heap.time(0);
            long position = positionOf(0);
            heap.remove(0);
            if (position != Log.NONE) {
                firedTime = time;
                firedKey.of(store.log.address(position), Long.BYTES);
                delete(position);
                return true;
            }
        }
        return false;
    }

    public long time() {
        return firedTime;
    }

    /** A buffer that spans the key of the timer that was polled last. */
    public UnsafeBuffer key() {
        return firedKey.last();
    }

    /** As {@link StateTable#withGroupInKey}. */
    public TimerQueue withGroupInKey() {
        keySuffixBytes = GROUP_IN_KEY;
        return this;
    }

    /** As {@link StateTable#withKeySuffix}. */
    public TimerQueue withKeySuffix(int bytes) {
        keySuffixBytes = bytes + Long.BYTES;
        return this;
    }

    @Override
    void recovered(long record) {
        long time = Native.getLong(LogRecord.key(record) + LogRecord.keyBytes(record) - Long.BYTES);
        heap.add(time, LogRecord.sequence(record), Key.hashOf(record, store.hashSeed));
    }

    @Override
    synchronized void detach() {
        super.detach();
        heap.release();
    }

    private boolean schedule(long time, Key key) {
        if (keyspace().index.find(key) != Log.NONE) {
            return false;
        }
        long record = store.log.address(keyspace().create(key, 0));
        heap.add(time, LogRecord.sequence(record), key.hash());
        store.housekeeper.afterWrite();
        return true;
    }

    private boolean cancel(Key key) {
        long position = keyspace().index.find(key);
        if (position == Log.NONE) {
            return false;
        }
        delete(position);
        for (int step = 0; step < WEEDING_STEPS && heap.size() > 2 * rows(); step++) {
            weeded = (weeded > 0 && weeded <= heap.size() ? weeded : heap.size()) - 1;
            if (positionOf(weeded) == Log.NONE) {
                heap.remove(weeded);
            }
        }
        return true;
    }

    private void delete(long position) {
        keyspace().delete(position);
        store.housekeeper.afterWrite();
    }

    private long positionOf(long entry) {
        return keyspace().index.find(heap.hash(entry), heap.sequence(entry));
    }

    private UnsafeBuffer pair(long first, long second) {
        shortKey.putLong(0, first);
        shortKey.putLong(Long.BYTES, second);
        return shortKey;
    }
}
