package dev.gyre.operators.internal.row;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import org.jspecify.annotations.Nullable;

/**
 * A reusable holder of one value of a fixed type, for code that serves many types: a null, a raw slot, or a view of
 * bytes that it does not own. {@link Layout} says which getter reads which type.
 */
public final class Value {
    private final DataType type;
    private final boolean hasBytes;
    private final Slice slice = new Slice();
    private boolean isNull = true;
    private long slot;

    public Value(DataType type) {
        this.type = type;
        this.hasBytes = Layout.of(type) == Layout.SLICE;
    }

    /** A holder of a Java object such as {@link Row#get} gives. */
    public static Value of(@Nullable Object object, DataType type) {
        return new Value(type).setObject(object);
    }

    public DataType type() {
        return type;
    }

    /** Whether values of this type are slices rather than slots. */
    public boolean hasBytes() {
        return hasBytes;
    }

    public boolean isNull() {
        return isNull;
    }

    public boolean getBoolean() {
        return slot != 0;
    }

    public byte getByte() {
        return (byte) slot;
    }

    public short getShort() {
        return (short) slot;
    }

    public int getInt() {
        return (int) slot;
    }

    /** Also the raw slot of any type without bytes. */
    public long getLong() {
        return slot;
    }

    public float getFloat() {
        return Float.intBitsToFloat((int) slot);
    }

    public double getDouble() {
        return Double.longBitsToDouble(slot);
    }

    public Slice getSlice() {
        return slice;
    }

    /** The value boxed, which allocates. */
    public @Nullable Object getObject() {
        if (isNull) {
            return null;
        }
        return hasBytes ? Values.fromSlice(slice, type) : Values.fromSlot(slot, type);
    }

    public Value setNull() {
        isNull = true;
        return this;
    }

    public Value setBoolean(boolean value) {
        return setLong(value ? 1 : 0);
    }

    /** Also any narrower whole number, and the raw slot of any type without bytes. */
    public Value setLong(long value) {
        slot = value;
        isNull = false;
        return this;
    }

    public Value setFloat(float value) {
        return setLong(Float.floatToRawIntBits(value));
    }

    public Value setDouble(double value) {
        return setLong(Double.doubleToRawLongBits(value));
    }

    /** Views the same bytes. */
    public Value setSlice(Slice value) {
        slice.wrap(value);
        isNull = false;
        return this;
    }

    /** Unboxes a value, which allocates. */
    public Value setObject(@Nullable Object object) {
        if (object == null) {
            return setNull();
        }
        return hasBytes ? setSlice(Values.toSlice(object, type)) : setLong(Values.toSlot(object, type));
    }

    public Value set(Value other) {
        if (other.isNull) {
            return setNull();
        }
        return hasBytes ? setSlice(other.slice) : setLong(other.slot);
    }

    /** Takes a field of a row or an element of an array. */
    public Value read(BinaryRow row, int index) {
        isNull = row.isNull(index);
        if (hasBytes) {
            row.getSlice(index, slice);
        } else {
            slot = row.getLong(index);
        }
        return this;
    }

    public void write(FieldWriter out, int index) {
        if (isNull) {
            out.setNull(index);
        } else if (hasBytes) {
            out.setSlice(index, slice);
        } else {
            out.setLong(index, slot);
        }
    }

    /** Adds this as the next element. */
    public void appendTo(ArrayWriter out) {
        write(out, out.size());
    }

    @Override
    public String toString() {
        return String.valueOf(getObject());
    }
}
