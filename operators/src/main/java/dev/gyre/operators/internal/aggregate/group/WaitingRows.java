package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Holds a few rows back, so that their groups can be fetched from memory together: one row after another, most of the
 * time goes to waiting for it. This is only for rows that no call can refuse, and whose effect no one can see before
 * {@link #flush}, which must precede any other use of their table.
 *
 * <pre>
 * for each row | key, padded to eight bytes | arguments |
 * </pre>
 */
public final class WaitingRows {
    private static final int MOST_ROWS = 32;

    /** A longer row costs more to copy than to wait for. */
    private static final int MOST_ROW_BYTES = 256;

    private final GroupRecords records;
    private final StateCursor group;
    private final UnsafeBuffer bytes = new UnsafeBuffer(new byte[MOST_ROWS * (MOST_ROW_BYTES + Long.BYTES)]);
    private final int[] starts = new int[MOST_ROWS + 1];
    private final int[] keyLengths = new int[MOST_ROWS];
    private final long[] hashes = new long[MOST_ROWS];
    private final Slice key = new Slice();
    private final BinaryRow arguments;
    private int count;

    /** The rows go to the table or segment that this cursor is in. */
    public WaitingRows(GroupInput input, GroupRecords records, StateCursor group) {
        this.records = records;
        this.group = group;
        arguments = new BinaryRow(input.argumentCount());
    }

    public void add(Slice rowKey, BinaryRow row) {
        if (rowKey.length() + row.length() > MOST_ROW_BYTES) {
            flush();
            records.add(group, rowKey, row);
            return;
        }
        int start = starts[count];
        int rowStart = start + BitUtil.align(rowKey.length(), Long.BYTES);
        copy(rowKey.buffer(), rowKey.offset(), rowKey.length(), start);
        copy(row.buffer(), row.offset(), row.length(), rowStart);
        hashes[count] = group.hashOf(rowKey.buffer(), rowKey.offset(), rowKey.length());
        keyLengths[count] = rowKey.length();
        starts[++count] = rowStart + row.length();
        if (count == MOST_ROWS) {
            flush();
        }
    }

    private void copy(UnsafeBuffer from, int offset, int length, int to) {
        if (length == Long.BYTES) {
            bytes.putLong(to, from.getLong(offset));
        } else {
            bytes.putBytes(to, from, offset, length);
        }
    }

    public void flush() {
        int rows = count;
        if (rows == 0) {
            return;
        }
        count = 0;
        group.prefetchHashed(hashes, rows, keyLengths[0] + records.valueBytes());
        for (int i = 0; i < rows; i++) {
            int rowStart = starts[i] + BitUtil.align(keyLengths[i], Long.BYTES);
            records.add(
                    group,
                    key.wrap(bytes, starts[i], keyLengths[i]),
                    arguments.wrap(bytes, rowStart, starts[i + 1] - rowStart));
        }
    }
}
