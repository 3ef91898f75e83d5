package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;

/** The value of a window column, which is a struct of its start and its end. */
public final class WindowValue {
    private static final int START = Long.BYTES;
    private static final int END = 2 * Long.BYTES;

    private final Slice bytes = Slice.of(new byte[BinaryRow.fixedBytes(2)]);

    public static long start(Slice window) {
        return window.longAt(START);
    }

    public static long end(Slice window) {
        return window.longAt(END);
    }

    public Slice set(long startMicros, long endMicros) {
        bytes.buffer().putLong(START, startMicros);
        bytes.buffer().putLong(END, endMicros);
        return bytes;
    }

    public Slice slice() {
        return bytes;
    }
}
