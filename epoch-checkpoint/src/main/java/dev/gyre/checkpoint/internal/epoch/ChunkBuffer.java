package dev.gyre.checkpoint.internal.epoch;

import dev.gyre.checkpoint.internal.state.Chunk;
import dev.gyre.checkpoint.internal.state.StateLoader;
import dev.gyre.checkpoint.internal.state.StateSnapshot;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Carries chunks between a log and a state file, which is nothing but chunks. The header has its own checksum, because a
 * restore allocates what it asks for before the file's checksum is known.
 *
 * <pre>
 *  0             8             12       16       20                    24
 *  | block start | block bytes | offset | length | CRC32C of these four | the log's bytes ...
 * </pre>
 */
final class ChunkBuffer {
    private static final int HEADER_BYTES = 24;
    private static final int CHECKED_BYTES = 20;
    private static final int MAX_LENGTH = 64 << 10;

    private final byte[] bytes = new byte[HEADER_BYTES + MAX_LENGTH];
    private final ByteBuffer header = ByteBuffer.wrap(bytes, 0, HEADER_BYTES);
    private int length;

    /** Takes the snapshot's next chunk at or after a position, or gives null if there is none. */
    @Nullable
    Chunk fill(StateSnapshot snapshot, long position) {
        Chunk chunk = snapshot.read(position, bytes, HEADER_BYTES);
        if (chunk != null) {
            length = chunk.length();
            header.rewind()
                    .putLong(chunk.blockStart())
                    .putInt(chunk.blockBytes())
                    .putInt(chunk.offset())
                    .putInt(length)
                    .putInt(Envelope.checksum(bytes, CHECKED_BYTES));
        }
        return chunk;
    }

    void writeTo(CheckedWriter writer) {
        writer.write(bytes, 0, HEADER_BYTES + length);
    }

    /** Hands the file's next chunk to the loader. */
    void load(CheckedReader reader, StateLoader loader) {
        reader.read(bytes, HEADER_BYTES);
        Chunk chunk = new Chunk(header.rewind().getLong(), header.getInt(), header.getInt(), header.getInt());
        if (header.getInt() != Envelope.checksum(bytes, CHECKED_BYTES)
                || chunk.length() < 0
                || chunk.length() > Math.min(MAX_LENGTH, reader.remainingBytes())) {
            throw reader.changed();
        }
        reader.read(bytes, chunk.length());
        if (!loader.load(chunk, bytes)) {
            throw reader.changed();
        }
    }
}
