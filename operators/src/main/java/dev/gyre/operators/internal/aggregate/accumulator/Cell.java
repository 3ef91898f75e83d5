package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.checkpoint.internal.memory.Words;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of the accumulators of one group, frame or pane. Bytes that are all zero have seen no row.
 *
 * <pre>
 * cell | each accumulator's fixed words | the {@link Part}s of those that grow |
 * </pre>
 *
 * A cell works in place on the bytes that it wraps until they are too few. It then has its {@link Home} lengthen them. Without
 * one it moves to a buffer of its own, on the heap, and whoever owns the bytes stores them again. Parts double, so that copy
 * is paid for by the rows that filled them.
 */
public final class Cell {
    /** Well below what an {@code int} offset reaches, so that doubling a part cannot overflow. */
    public static final int MAX_BYTES = 1 << 28;

    /** Up to here a loop clears bytes faster than the call into the JVM does. */
    private static final int SHORT_BYTES = 256;

    private final SliceBuilder own = new SliceBuilder(Integer.MAX_VALUE - Long.BYTES);
    private UnsafeBuffer buffer = own.buffer();
    /** The buffer's array, if it has one, since the JIT makes better code of it. */
    private byte @Nullable [] array = buffer.byteArray();

    private int arrayOffset;
    private int offset;
    private int length;
    private boolean moved;
    private final @Nullable Home home;

    /** The owner of all the bytes that a cell wraps, which can make them longer. */
    @FunctionalInterface
    public interface Home {
        /** Extends the wrapped buffer with zeros to this capacity. */
        void resize(int bytes);
    }

    public Cell() {
        this(null);
    }

    public Cell(@Nullable Home home) {
        this.home = home;
    }

    /** Whether growing would take heap. */
    boolean growsOnHeap() {
        return home == null || moved;
    }

    @SuppressWarnings("ReferenceEquality")
    public Cell wrap(UnsafeBuffer buffer, int offset, int length) {
        // Storing a reference costs the collector's barrier, and most cells in a row share their buffer.
        if (this.buffer != buffer || array != buffer.byteArray()) {
            this.buffer = buffer;
            array = buffer.byteArray();
        }
        arrayOffset = offset + buffer.wrapAdjustment();
        this.offset = offset;
        this.length = length;
        moved = false;
        return this;
    }

    /** Views as many bytes at another place in the same buffer. */
    public Cell moveTo(int newOffset) {
        arrayOffset += newOffset - offset;
        offset = newOffset;
        return this;
    }

    public Cell wrap(Slice bytes) {
        return wrap(bytes.buffer(), bytes.offset(), bytes.length());
    }

    /** Becomes an empty cell in its own buffer. */
    public Cell clear(int fixedBytes) {
        own.clear();
        length = 0;
        moved = true;
        extend(fixedBytes);
        return this;
    }

    /** Becomes a copy of another cell, in its own buffer. */
    public Cell copy(Cell other) {
        own.clear().append(other.buffer, other.offset, other.length);
        viewOwn();
        return this;
    }

    /** Whether the cell has left the bytes that it wrapped, which are now out of date. */
    public boolean moved() {
        return moved;
    }

    public UnsafeBuffer buffer() {
        return buffer;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** Points {@code view} at the whole cell, and returns it. */
    public Slice bytes(Slice view) {
        return view.wrap(buffer, offset, length);
    }

    public long getLong(int at) {
        byte[] bytes = array;
        return bytes != null ? Words.get(bytes, arrayOffset + at) : buffer.getLong(offset + at);
    }

    public void putLong(int at, long value) {
        byte[] bytes = array;
        if (bytes != null) {
            Words.put(bytes, arrayOffset + at, value);
        } else {
            buffer.putLong(offset + at, value);
        }
    }

    public void addLong(int at, long amount) {
        putLong(at, getLong(at) + amount);
    }

    public int getInt(int at) {
        return buffer.getInt(offset + at);
    }

    public void putInt(int at, int value) {
        buffer.putInt(offset + at, value);
    }

    public double getDouble(int at) {
        return Double.longBitsToDouble(getLong(at));
    }

    public void putDouble(int at, double value) {
        putLong(at, Double.doubleToRawLongBits(value));
    }

    public void addDouble(int at, double amount) {
        putDouble(at, getDouble(at) + amount);
    }

    public Slice view(int at, int bytes, Slice view) {
        return view.wrap(buffer, offset + at, bytes);
    }

    public void put(int at, Slice value) {
        buffer.putBytes(offset + at, value.buffer(), value.offset(), value.length());
    }

    public void put(int at, Cell from, int fromAt, int bytes) {
        buffer.putBytes(offset + at, from.buffer, from.offset + fromAt, bytes);
    }

    /** Adds zeros at the end, and gives the place of the first. */
    int extend(int bytes) {
        if (home != null && !moved) {
            home.resize(offset + length + bytes);
            length += bytes;
            return length - bytes;
        }
        if (!moved) {
            own.clear().append(buffer, offset, length);
        }
        int start = own.extend(bytes);
        if (bytes <= SHORT_BYTES && bytes % Long.BYTES == 0) {
            for (int at = start; at < start + bytes; at += Long.BYTES) {
                own.buffer().putLong(at, 0);
            }
        } else {
            own.buffer().setMemory(start, bytes, (byte) 0);
        }
        viewOwn();
        return start;
    }

    private void viewOwn() {
        wrap(own.buffer(), 0, own.length());
        moved = true;
    }
}
