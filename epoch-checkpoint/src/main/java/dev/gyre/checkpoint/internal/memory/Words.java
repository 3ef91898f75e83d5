package dev.gyre.checkpoint.internal.memory;

import java.util.Objects;
import org.agrona.BufferUtil;

/**
 * Several bytes of an array at a time, within its bounds. An Agrona buffer may be on the heap or off it, so the JIT fences each
 * access to one and loads every field again afterwards. It need not for an array, and nearly all rows are in arrays. A
 * {@code VarHandle} would end as the same instructions, after far longer in the interpreter and the JIT.
 */
public final class Words {
    private Words() {}

    public static long get(byte[] bytes, int offset) {
        return Native.getWord(bytes, Objects.checkIndex(offset, bytes.length - (Long.BYTES - 1)));
    }

    public static void put(byte[] bytes, int offset, long value) {
        Native.putWord(bytes, Objects.checkIndex(offset, bytes.length - (Long.BYTES - 1)), value);
    }

    public static int getInt(byte[] bytes, int offset) {
        return Native.getInt(bytes, Objects.checkIndex(offset, bytes.length - (Integer.BYTES - 1)));
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        Native.putInt(bytes, Objects.checkIndex(offset, bytes.length - (Integer.BYTES - 1)), value);
    }

    /** Copies a few words. If their number is a constant, the JIT leaves two instructions for each, and has no loop to unroll. */
    public static void copy(byte[] from, int fromOffset, byte[] to, int toOffset, int words) {

        Objects.checkIndex(fromOffset, from.length - words * Long.BYTES + 1);
        Objects.checkIndex(toOffset, to.length - words * Long.BYTES + 1);
        Native.copyWords(
                from,
                BufferUtil.ARRAY_BASE_OFFSET + fromOffset,
                to,
                BufferUtil.ARRAY_BASE_OFFSET + toOffset,
                words * Long.BYTES);
    }
}
