package dev.gyre.operators.internal.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Eight bytes of an array at a time. An Agrona buffer may be on the heap or off it, so the JIT fences each access to one
 * and loads every field again afterwards. It need not for an array, and nearly all rows are in arrays.
 */
public final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Words() {}

    public static long get(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    public static void put(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }
}
