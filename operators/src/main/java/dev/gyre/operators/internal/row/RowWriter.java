package dev.gyre.operators.internal.row;

/** Builds one row or struct after another in a buffer of its own: {@link #reset}, set every field, take the row. */
public final class RowWriter extends FieldWriter {
    private final int nullBytes;
    private final int fixedBytes;
    private final SliceBuilder bytes;
    private final BinaryRow row;

    public RowWriter(int size, int maxBytes) {
        nullBytes = BinaryRow.nullBytes(size);
        fixedBytes = BinaryRow.fixedBytes(size);
        bytes = new SliceBuilder(maxBytes);
        bytes.extend(fixedBytes);
        row = new BinaryRow(size);
    }

    /** Starts a row. Slots keep their old content until they are set. */
    public RowWriter reset() {
        bytes.truncate(fixedBytes);
        for (int word = 0; word < nullBytes; word += Long.BYTES) {
            bytes.buffer().putLong(word, 0);
        }
        return this;
    }

    @Override
    public void setNull(int index) {
        int word = (index >>> 6) * Long.BYTES;
        bytes.buffer().putLong(word, bytes.buffer().getLong(word) | (1L << index));
        setLong(index, 0);
    }

    /** Takes back {@link #setNull}, for a field that is set twice. */
    public void clearNull(int index) {
        int word = (index >>> 6) * Long.BYTES;
        bytes.buffer().putLong(word, bytes.buffer().getLong(word) & ~(1L << index));
    }

    @Override
    public void setLong(int index, long value) {
        bytes.buffer().putLong(nullBytes + index * Long.BYTES, value);
    }

    @Override
    public void setSlice(int index, Slice value) {
        long start = bytes.length();
        bytes.appendPadded(value);
        setLong(index, (start << Integer.SIZE) | value.length());
    }

    /** The row, valid until this writer next changes. */
    public BinaryRow row() {
        return row.wrap(bytes.buffer(), 0, bytes.length());
    }

    /** The row as a struct value, valid until this writer next changes. */
    public Slice slice() {
        return bytes.slice();
    }
}
