package dev.gyre.checkpoint.internal.state;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.memory.Native;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A store as it was at a barrier. It belongs to the thread that writes it out, which reads the frozen part of the log
 * while the store goes on. It holds that memory, also past the store's closing, until it is closed itself.
 */
public final class StateSnapshot implements AutoCloseable {
    private static final long CLOSED = Long.MAX_VALUE;

    private final LogBounds bounds;
    private final Object lineage;
    private final Runnable onClose;
    private final AtomicLong neededFrom;
    private @Nullable Block block;

    StateSnapshot(LogBounds bounds, Object lineage, @Nullable Block oldest, Runnable onClose) {
        this.lineage = lineage;
        this.bounds = bounds;
        this.block = oldest;
        this.onClose = onClose;
        this.neededFrom = new AtomicLong(bounds.head());
    }

    /** That of its store. */
    public Object lineage() {
        return lineage;
    }

    public LogBounds bounds() {
        return bounds;
    }

    /**
     * Copies the first bytes at or after a position, as many as fit and lie in one block. It passes over the unused ends
     * of blocks, and gives null at the tail. Positions may only rise, since the store can free what lies behind them.
     */
    public @Nullable Chunk read(long position, byte[] into, int offset) {
        if (position < neededFrom.get()) {
            throw new IllegalStateException("The snapshot is closed, or has been read past " + position);
        }
        // In the last block, filledTo may be changing under us, but it is at or past the tail both before and after.
        long from = position;
        while (from < bounds.tail() && from >= requireNonNull(block).filledTo) {
            from = Math.max(from, block.end());
            if (from < bounds.tail()) {
                block = block.next;
            }
        }
        if (from >= bounds.tail()) {
            return null;
        }
        Block source = requireNonNull(block);
        int length = (int) Math.min(into.length - offset, Math.min(source.filledTo, bounds.tail()) - from);
        Native.read(source.addressOf(from), into, offset, length);
        neededFrom.set(from + length);
        return new Chunk(source.start, source.bytes, (int) (from - source.start), length);
    }

    @Override
    public void close() {
        if (neededFrom.getAndSet(CLOSED) != CLOSED) {
            block = null;
            onClose.run();
        }
    }

    boolean isOpen() {
        return neededFrom() != CLOSED;
    }

    long neededFrom() {
        return neededFrom.get();
    }
}
