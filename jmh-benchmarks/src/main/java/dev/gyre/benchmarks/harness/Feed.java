package dev.gyre.benchmarks.harness;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A lock-free one-to-one ring: the hand-off to engines whose sources pull. Position equals id. */
public final class Feed implements Receiver {
    private static final int WIDTH = 4;
    private static final int PUBLISHED = 16;
    private static final int RELEASED = 32;
    private static final int LIMIT = 48;

    private static volatile @Nullable Feed current;

    private final AtomicLongArray cursors = new AtomicLongArray(64);
    private final long[] ring;
    private final int mask;
    private final boolean wakes;
    private volatile @Nullable CompletableFuture<Void> sleeper;

    private Feed(int capacity, boolean wakes) {
        this.ring = new long[capacity * WIDTH];
        this.mask = capacity - 1;
        this.wakes = wakes;
    }

    /** {@code wakes} says whether the reader will sleep on {@link #available}. */
    public static Feed open(int capacity, boolean wakes) {
        Feed feed = new Feed(capacity, wakes);
        current = feed;
        return feed;
    }

    /** The feed of this JVM, where the engine's deserialized source finds it. */
    public static Feed current() {
        return Objects.requireNonNull(current);
    }

    @Override
    public void send(long id, long card, double amount, int category, long time) {
        while (id >= cursors.getPlain(LIMIT)) {
            cursors.setPlain(LIMIT, cursors.get(RELEASED) + mask + 1);
            if (id + 1024 >= cursors.getPlain(LIMIT)) {
                LockSupport.parkNanos(200_000); // Nearly full: leave the core to the engine.
            }
        }
        int at = index(id);
        ring[at] = card;
        ring[at + 1] = Double.doubleToRawLongBits(amount);
        ring[at + 2] = category;
        ring[at + 3] = time;
        if (wakes) {
            cursors.set(PUBLISHED, id + 1);
            CompletableFuture<Void> waiting = sleeper;
            if (waiting != null && !waiting.isDone()) {
                waiting.complete(null);
            }
        } else {
            cursors.setRelease(PUBLISHED, id + 1);
        }
    }

    /** Completes once record {@code id} is published. */
    public CompletableFuture<Void> available(long id) {
        CompletableFuture<Void> future = sleeper;
        if (future == null || future.isDone()) { // An earlier caller may still wait on it.
            sleeper = future = new CompletableFuture<>();
        }
        if (published() > id) {
            future.complete(null);
        }
        return future;
    }

    public long published() {
        return cursors.get(PUBLISHED);
    }

    /** Lets the sender overwrite the records before {@code id}. */
    public void release(long id) {
        cursors.setRelease(RELEASED, id);
    }

    public Txn read(long id, Txn into) {
        int at = index(id);
        into.id = id;
        into.card = ring[at];
        into.amount = Double.longBitsToDouble(ring[at + 1]);
        into.category = (int) ring[at + 2];
        into.time = ring[at + 3];
        return into;
    }

    private int index(long id) {
        return ((int) id & mask) * WIDTH;
    }
}
