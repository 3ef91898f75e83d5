package dev.gyre.io.internal.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.GyreException;
import java.nio.ByteBuffer;

/**
 * How far a sink's output is known to be on disk: a place in a file, and the number of the last output before it.
 *
 * <pre>
 * | version: 1 | offset: 8 | generation: 8 | position: 8 | index: 8 | the file's name in UTF-8 |
 * </pre>
 */
record SyncPoint(String file, long offset, long generation, long position, long index) {
    static final SyncPoint NONE = new SyncPoint("", 0, -1, -1, -1);

    private static final byte VERSION = 1;

    static SyncPoint of(byte[] staged) {
        if (staged.length == 0) {
            return NONE;
        }
        ByteBuffer bytes = ByteBuffer.wrap(staged);
        if (bytes.get() != VERSION) {
            throw new GyreException(
                    "UNSUPPORTED_FORMAT_VERSION",
                    "The checkpoint's record of a queue has format version %d, and this Gyre reads version %d. Use a newer Gyre."
                            .formatted(staged[0], VERSION));
        }
        long offset = bytes.getLong();
        long generation = bytes.getLong();
        long position = bytes.getLong();
        long index = bytes.getLong();
        return new SyncPoint(UTF_8.decode(bytes).toString(), offset, generation, position, index);
    }

    byte[] toBytes() {
        byte[] name = file.getBytes(UTF_8);
        return ByteBuffer.allocate(1 + 4 * Long.BYTES + name.length)
                .put(VERSION)
                .putLong(offset)
                .putLong(generation)
                .putLong(position)
                .putLong(index)
                .put(name)
                .array();
    }
}
