package dev.gyre.engine.internal.runtime.ring;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/** Copies of some rows, on the heap, in storage that is kept for the next ones. */
public final class RowBatch {
    private final SliceBuilder bytes = new SliceBuilder(Integer.MAX_VALUE - Long.BYTES);
    private int[] ends = new int[4];
    private int size;

    public void add(BinaryRow row) {
        bytes.append(row.buffer(), row.offset(), row.length());
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, 2 * size);
        }
        ends[size++] = bytes.length();
    }

    /** Adds eight bytes to the end of the last row. */
    public void extendLast(long value) {
        ends[size - 1] = bytes.appendLong(value).length();
    }

    public int size() {
        return size;
    }

    public UnsafeBuffer buffer() {
        return bytes.buffer();
    }

    public int offset(int index) {
        return index == 0 ? 0 : ends[index - 1];
    }

    public int length(int index) {
        return ends[index] - offset(index);
    }

    public void clear() {
        bytes.clear();
        size = 0;
    }
}
