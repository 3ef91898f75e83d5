package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;
import org.agrona.concurrent.UnsafeBuffer;

/** A record's key on the heap, where it outlives any move of the record. */
final class KeyCopy {
    private byte[] bytes = new byte[32];
    private final UnsafeBuffer view = new UnsafeBuffer(bytes, 0, 0);

    /** Copies the key without its last {@code suffixBytes}, and gives the buffer that spans it. */
    UnsafeBuffer of(long record, int suffixBytes) {
        int length = Math.max(0, LogRecord.keyBytes(record) - suffixBytes);
        if (length > bytes.length) {
            bytes = new byte[Math.max(length, 2 * bytes.length)];
        }
        Native.read(LogRecord.key(record), bytes, 0, length);
        view.wrap(bytes, 0, length);
        return view;
    }

    UnsafeBuffer last() {
        return view;
    }
}
