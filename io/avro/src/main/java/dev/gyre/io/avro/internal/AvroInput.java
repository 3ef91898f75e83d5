package dev.gyre.io.avro.internal;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.row.Slice;
import java.nio.ByteOrder;

/** A cursor over Avro's binary encoding. No length that it reads is believed beyond the bytes that it has. */
public final class AvroInput {
    static final String MALFORMED = "MALFORMED_AVRO_MESSAGE";

    private final Slice bytes = new Slice();
    private final Slice part = new Slice();
    private int at;

    public AvroInput wrap(Slice encoded) {
        bytes.wrap(encoded);
        at = 0;
        return this;
    }

    public int remaining() {
        return bytes.length() - at;
    }

    boolean readBoolean() {
        return bytes.byteAt(take(1)) == 1;
    }

    int readInt() {
        long value = readLong();
        if (value != (int) value) {
            throw malformed("an int has more than 32 bits");
        }
        return (int) value;
    }

    /** Seven bits to a byte, lowest first, with the sign in the lowest bit. */
    public long readLong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes.byteAt(take(1));
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw malformed("a number has more than ten bytes");
    }

    float readFloat() {
        return bytes.buffer().getFloat(bytes.offset() + take(Float.BYTES), ByteOrder.LITTLE_ENDIAN);
    }

    double readDouble() {
        return bytes.buffer().getDouble(bytes.offset() + take(Double.BYTES), ByteOrder.LITTLE_ENDIAN);
    }

    /** A string or bytes, as a view that the next such read moves. */
    public Slice readBytes() {
        return readFixed(readLong());
    }

    public Slice readFixed(long length) {
        return part.wrap(bytes, take(length), (int) length);
    }

    /** The choice of a union or an enum. */
    int readIndex(int choices) {
        int index = readInt();
        if (index < 0 || index >= choices) {
            throw malformed("it makes a choice that a union or an enum does not have");
        }
        return index;
    }

    /** How many items the next block of an array or a map has; 0 ends it. A negative count has a size behind it. */
    long readBlockCount() {
        long count = readLong();
        if (count < 0) {
            readLong();
        }
        return count == Long.MIN_VALUE ? Long.MAX_VALUE : Math.abs(count);
    }

    private int take(long length) {
        if (length < 0 || length > remaining()) {
            throw malformed("it ends before its values do");
        }
        at += (int) length;
        return at - (int) length;
    }

    static DataException malformed(String reason) {
        return new DataException(MALFORMED, "The bytes are not Avro of this schema: %s.".formatted(reason));
    }
}
