package dev.gyre.checkpoint.internal.journal;

import dev.gyre.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The journal's files in any storage, with no mapping and no Chronicle, for queries that run in a test. Nothing can
 * outlive the process here, so a ring is stored when it is forced or closed.
 */
public class StorageJournalDisk implements JournalDisk {
    private final Storage storage;

    public StorageJournalDisk(Storage storage) {
        this.storage = storage;
    }

    @Override
    public Mapping map(String location, byte[] header, int bytes) throws IOException {
        byte[] content = Arrays.copyOf(header, bytes);
        UnsafeBuffer buffer = new UnsafeBuffer(content);
        return new Mapping() {
            @Override
            public UnsafeBuffer buffer() {
                return buffer;
            }

            @Override
            public void force() throws IOException {
                storage.put(location, content);
            }

            @Override
            public void close() {
                try {
                    force();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    @Override
    public Segment create(String folder, int expectedBytes) throws IOException {
        Storage.Output file = storage.create(folder + "/" + SEGMENT_FILE);
        return new Segment() {
            @Override
            public void append(byte[] document, int offset, int length) throws IOException {
                file.write(ByteBuffer.allocate(Integer.BYTES + length)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putInt(length)
                        .put(document, offset, length)
                        .array());
                file.flush();
            }

            @Override
            public void force() throws IOException {
                file.sync();
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    @Override
    public void force(String location) throws IOException {}

    @Override
    public boolean losesOnlyToZeros() {
        return false;
    }
}
