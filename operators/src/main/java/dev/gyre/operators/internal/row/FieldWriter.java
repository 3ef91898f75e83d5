package dev.gyre.operators.internal.row;

/** Takes the fields of a row or the elements of an array. {@link Layout} says which setter writes which type. */
public abstract sealed class FieldWriter permits RowWriter, ArrayWriter {
    private final Slice copied = new Slice();

    public abstract void setNull(int index);

    /** Also the raw slot of any field without a tail. */
    public abstract void setLong(int index, long value);

    /** Copies the bytes. */
    public abstract void setSlice(int index, Slice value);

    public final void setBoolean(int index, boolean value) {
        setLong(index, value ? 1 : 0);
    }

    public final void setByte(int index, byte value) {
        setLong(index, value);
    }

    public final void setShort(int index, short value) {
        setLong(index, value);
    }

    public final void setInt(int index, int value) {
        setLong(index, value);
    }

    public final void setFloat(int index, float value) {
        setLong(index, Float.floatToRawIntBits(value));
    }

    public final void setDouble(int index, double value) {
        setLong(index, Double.doubleToRawLongBits(value));
    }

    /** Copies a field of another row, null or not. */
    public final void copy(int index, BinaryRow from, int fromIndex, Layout layout) {
        if (from.isNull(fromIndex)) {
            setNull(index);
        } else if (layout == Layout.SLICE) {
            setSlice(index, from.getSlice(fromIndex, copied));
        } else {
            setLong(index, from.getLong(fromIndex));
        }
    }
}
