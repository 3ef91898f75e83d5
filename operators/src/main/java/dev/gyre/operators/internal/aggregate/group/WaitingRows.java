package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.memory.PackedRecords;
import dev.gyre.checkpoint.internal.memory.Words;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Holds a few rows of one time back, so that their groups can be fetched from memory together: one row after another, most
 * of the time goes to waiting for it. This is only for rows that no call can refuse, and whose effect no one can see before
 * {@link #flush}, which must precede any other use of their groups.
 *
 * <pre>
 * for each row | arguments | key, padded to eight bytes |
 * </pre>
 *
 * If the calls read nothing from a tail, only the slots that they read are copied.
 */
public final class WaitingRows {
    private static final int MOST_ROWS = 64;
    /** A longer key or tail costs more to copy than to wait for. */
    private static final int MOST_VARYING_BYTES = 256;

    private final PackedGroups packed;
    private final Stored stored;
    private final int storedValueBytes;
    private final int fixedBytes;
    private final boolean copiesTail;
    /** The offsets of the words that the calls read. */
    private final int[] words;

    private final byte[] bytes;
    private final UnsafeBuffer buffer;
    private final int[] starts = new int[MOST_ROWS + 1];
    private final int[] keyStarts = new int[MOST_ROWS];
    private final int[] keyLengths = new int[MOST_ROWS];
    private final int[] cells = new int[MOST_ROWS];
    private final long[] hashes = new long[MOST_ROWS];
    private final long[] numbers = new long[MOST_ROWS];
    private final Slice key = new Slice();
    private final BinaryRow arguments;
    private final BinaryRow inRun;
    private long time;
    private int count;

    /** The groups that are not packed. */
    public interface Stored {
        /** A cursor from which the groups of a time can be fetched. */
        StateCursor cursorIn(long time);

        void addToStored(long time, Slice key, BinaryRow arguments);
    }

    public WaitingRows(GroupInput input, GroupRecords records, PackedGroups packed, Stored stored) {
        this.packed = packed;
        this.stored = stored;
        storedValueBytes = records.valueBytes();
        fixedBytes = BinaryRow.fixedBytes(input.argumentCount());
        copiesTail = input.readsTail();
        words = input.wordsRead();
        bytes = new byte[MOST_ROWS * (fixedBytes + MOST_VARYING_BYTES + Long.BYTES)];
        buffer = new UnsafeBuffer(bytes);
        arguments = new BinaryRow(input.argumentCount());
        inRun = new BinaryRow(input.argumentCount());
    }

    /** Takes a row whose key is these 8 bytes. */
    public void add(long rowTime, long rowKey, BinaryRow row) {
        if (isTooLong(Long.BYTES, row)) {
            flush();
            Words.put(bytes, 0, rowKey);
            addAtOnce(rowTime, key.wrap(buffer, 0, Long.BYTES), row);
            return;
        }
        int keyStart = hold(rowTime, row);
        Words.put(bytes, keyStart, rowKey);
        admit(keyStart, Long.BYTES, PackedRecords.hash(rowKey));
    }

    public void add(long rowTime, Slice rowKey, BinaryRow row) {
        int length = rowKey.length();
        if (isTooLong(length, row)) {
            flush();
            addAtOnce(rowTime, rowKey, row);
            return;
        }
        int keyStart = hold(rowTime, row);
        PackedRecords.copy(rowKey.buffer(), rowKey.offset(), length, bytes, keyStart);
        admit(keyStart, length, PackedRecords.hash(rowKey.buffer(), rowKey.offset(), length));
    }

    /** Takes rows that are their own arguments, and lie at even steps. Those with a number as key are not even copied. */
    public void addRun(long rowTime, GroupKey keys, BinaryRow first, int stride, int rows) {
        flush();
        BinaryRow row = inRun.wrap(first);
        PackedRecords groups = packed.open(rowTime);
        int done = groups != null && rows <= MOST_ROWS && keys.numbers(first, stride, rows, numbers)
                ? addNumbered(groups, row, stride, rows)
                : 0;
        for (; done < rows; done++, row.moveBy(stride)) {
            add(rowTime, keys.of(row), row);
        }
    }

    /** Stops at the first row whose group is not packed, and gives the number of those before it. */
    private int addNumbered(PackedRecords groups, BinaryRow row, int stride, int rows) {
        int opened = groups.openAll(numbers, hashes, rows, cells);
        packed.addAll(groups, cells, row, stride, opened);
        return opened;
    }

    private boolean isTooLong(int keyBytes, BinaryRow row) {
        return keyBytes + (copiesTail ? row.length() - fixedBytes : 0) > MOST_VARYING_BYTES;
    }

    private void addAtOnce(long rowTime, Slice rowKey, BinaryRow row) {
        if (!packed.add(rowTime, rowKey, row)) {
            stored.addToStored(rowTime, rowKey, row);
        }
    }

    /** Copies the arguments, and gives the place for the key. */
    private int hold(long rowTime, BinaryRow row) {
        if (rowTime != time) {
            flush();
            time = rowTime;
        }
        int start = starts[count];
        if (copiesTail) {
            buffer.putBytes(start, row.buffer(), row.offset(), row.length());
            return start + row.length();
        }
        for (int word : words) {
            Words.put(bytes, start + word, row.word(word));
        }
        return start + fixedBytes;
    }

    private void admit(int keyStart, int keyBytes, long hash) {
        hashes[count] = hash;
        keyStarts[count] = keyStart;
        keyLengths[count] = keyBytes;
        starts[++count] = keyStart + BitUtil.align(keyBytes, Long.BYTES);
        if (count == MOST_ROWS) {
            flush();
        }
    }

    public void flush() {
        int rows = count;
        if (rows > 0) {
            count = 0;
            int left = addToPacked(rows);
            if (left > 0) {
                addToStored(left);
            }
        }
    }

    /** Lists in {@link #cells} the rows whose groups are not packed, and gives their number. */
    private int addToPacked(int rows) {
        PackedRecords groups = packed.open(time);
        if (groups == null) {
            for (int row = 0; row < rows; row++) {
                cells[row] = row;
            }
            return rows;
        }
        groups.prefetch(hashes, rows);
        for (int row = 0; row < rows; row++) {
            cells[row] = keyLengths[row] == Long.BYTES
                    ? groups.open(hashes[row], Words.get(bytes, keyStarts[row]))
                    : groups.open(hashes[row], buffer, keyStarts[row], keyLengths[row]);
        }
        int left = 0;
        for (int row = 0; row < rows; row++) {
            if (cells[row] == PackedRecords.NONE) {
                cells[left++] = row;
            } else {
                packed.add(groups, cells[row], argumentsOf(row));
            }
        }
        return left;
    }

    private void addToStored(int rows) {
        StateCursor cursor = stored.cursorIn(time);
        for (int i = 0; i < rows; i++) {
            hashes[i] = cursor.hashOf(buffer, keyStarts[cells[i]], keyLengths[cells[i]]);
        }
        cursor.prefetchHashed(hashes, rows, keyLengths[cells[0]] + storedValueBytes);
        for (int i = 0; i < rows; i++) {
            int row = cells[i];
            stored.addToStored(time, key.wrap(buffer, keyStarts[row], keyLengths[row]), argumentsOf(row));
        }
    }

    private BinaryRow argumentsOf(int row) {
        return arguments.wrap(buffer, starts[row], keyStarts[row] - starts[row]);
    }
}
