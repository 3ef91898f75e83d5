package dev.gyre.operators.internal.row;

/**
 * Builds one array after another without knowing its size ahead: {@link #reset}, set the elements in order from index
 * 0, take the slice.
 */
public final class ArrayWriter extends FieldWriter {
    private final SliceBuilder nulls;
    private final SliceBuilder slots;
    private final SliceBuilder tail;
    private final SliceBuilder array;
    private boolean hasTail;
    private int size;

    public ArrayWriter(int maxBytes) {
        nulls = new SliceBuilder(maxBytes);
        slots = new SliceBuilder(maxBytes);
        tail = new SliceBuilder(maxBytes);
        array = new SliceBuilder(maxBytes);
    }

    public ArrayWriter reset() {
        nulls.clear();
        slots.clear();
        tail.clear();
        hasTail = false;
        size = 0;
        return this;
    }

    /** The number of elements so far, which is the index of the next. */
    public int size() {
        return size;
    }

    /** Makes room for so many more elements, which refuses too long an array before it is built. */
    public void reserve(long elements) {
        slots.reserve(Math.max(0, Math.min(elements, Long.MAX_VALUE / Long.SIZE)) * Long.BYTES);
    }

    @Override
    public void setNull(int index) {
        setLong(index, 0);
        int word = (index >>> 6) * Long.BYTES;
        nulls.buffer().putLong(word, nulls.buffer().getLong(word) | (1L << index));
    }

    @Override
    public void setLong(int index, long value) {
        if (index != size) {
            throw new IllegalStateException("Element " + index + " cannot follow " + size + " elements.");
        }
        if (size % Long.SIZE == 0) {
            nulls.appendLong(0);
        }
        slots.appendLong(value);
        size++;
    }

    @Override
    public void setSlice(int index, Slice value) {
        setLong(index, ((long) tail.length() << Integer.SIZE) | value.length());
        tail.appendPadded(value);
        hasTail = true;
    }

    /** The array, valid until this method is next called. */
    public Slice slice() {
        array.clear().appendLong(size).append(nulls.slice());
        if (!hasTail) {
            return array.append(slots.slice()).slice();
        }
        long tailOffset = (long) BinaryRow.fixedBytes(size) << Integer.SIZE;
        for (int i = 0; i < size; i++) {
            boolean isNull = (nulls.buffer().getLong((i >>> 6) * Long.BYTES) & (1L << i)) != 0;
            array.appendLong(isNull ? 0 : slots.buffer().getLong(i * Long.BYTES) + tailOffset);
        }
        return array.append(tail.slice()).slice();
    }
}
