package dev.gyre.operators.internal.sort;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A view of a row that waits to be sorted, after the values that it is sorted by.
 *
 * <pre>
 * entry | key length: 4 | row length: 4 | key | row |
 * </pre>
 */
final class SortEntry {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    private final BinaryRow key;
    private final BinaryRow row;

    SortEntry(int keySize, int rowSize) {
        key = new BinaryRow(keySize);
        row = new BinaryRow(rowSize);
    }

    /** Appends an entry, and gives its offset. */
    static int append(SliceBuilder out, BinaryRow key, BinaryRow row) {
        int offset = out.extend(HEADER_BYTES);
        out.buffer().putInt(offset, key.length());
        out.buffer().putInt(offset + Integer.BYTES, row.length());
        out.append(key.buffer(), key.offset(), key.length()).append(row.buffer(), row.offset(), row.length());
        return offset;
    }

    static int length(UnsafeBuffer buffer, int offset) {
        return HEADER_BYTES + buffer.getInt(offset) + buffer.getInt(offset + Integer.BYTES);
    }

    BinaryRow key(UnsafeBuffer buffer, int offset) {
        return key.wrap(buffer, offset + HEADER_BYTES, buffer.getInt(offset));
    }

    BinaryRow row(UnsafeBuffer buffer, int offset) {
        return row.wrap(buffer, offset + HEADER_BYTES + buffer.getInt(offset), buffer.getInt(offset + Integer.BYTES));
    }
}
