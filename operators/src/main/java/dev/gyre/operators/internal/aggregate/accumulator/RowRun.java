package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Words;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A reusable view of up to 64 rows that lie in one array. An accumulator that takes them all at once can keep its state in
 * registers meanwhile.
 */
public final class RowRun {
    /** One for each bit of a {@code long}, which says which of the rows count. */
    public static final int MOST_ROWS = Long.SIZE;

    private final int headerBytes;
    private final int slotsOffset;
    private final BinaryRow view;
    private UnsafeBuffer buffer = new UnsafeBuffer(new byte[0]);
    private byte[] bytes = buffer.byteArray();
    private int[] offsets = {};
    private int first;
    private int size;

    /** For entries that each have a header of so many bytes, and then a row of so many columns. */
    public RowRun(int headerBytes, int columns) {
        this.headerBytes = headerBytes;
        slotsOffset = headerBytes + BinaryRow.fixedBytes(columns) - columns * Long.BYTES;
        view = new BinaryRow(columns);
    }

    /** Views entries of a buffer over a whole array. Each starts at one of the offsets, and ends at the next. */
    @SuppressWarnings("ReferenceEquality")
    public RowRun wrap(UnsafeBuffer newBuffer, int[] newOffsets, int from, int to) {
        // Storing a reference costs the collector's barrier, and these seldom change.
        if (bytes != newBuffer.byteArray() || offsets != newOffsets) {
            buffer = newBuffer;
            bytes = newBuffer.byteArray();
            offsets = newOffsets;
        }
        first = from;
        size = to - from;
        return this;
    }

    /** The number of rows, which is at least one. */
    public int size() {
        return size;
    }

    /** A bit for each row. */
    public long all() {
        return -1L >>> -size;
    }

    public boolean isNull(int row, int column) {
        return (Words.get(bytes, offsets[first + row] + headerBytes + (column >>> 6) * Long.BYTES) & (1L << column))
                != 0;
    }

    public boolean getBoolean(int row, int column) {
        return getLong(row, column) != 0;
    }

    public long getLong(int row, int column) {
        return Words.get(bytes, offsets[first + row] + slotsOffset + column * Long.BYTES);
    }

    public double getDouble(int row, int column) {
        return Double.longBitsToDouble(getLong(row, column));
    }

    /** One row, valid until the next is asked for. */
    public BinaryRow row(int row) {
        int at = offsets[first + row] + headerBytes;
        return view.wrap(buffer, at, offsets[first + row + 1] - at);
    }
}
