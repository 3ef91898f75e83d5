package dev.gyre.checkpoint.internal.journal;

import dev.gyre.storage.Storage;
import java.io.IOException;
import org.agrona.concurrent.UnsafeBuffer;

/** How the journal writes its files, which need more than {@link Storage} offers. They are read back through that. */
public interface JournalDisk {
    /** The file in a segment's folder that holds its documents. */
    String SEGMENT_FILE = "19700101F.cq4";

    /** A file whose bytes can be written as memory. */
    interface Mapping extends AutoCloseable {
        UnsafeBuffer buffer();

        /** Makes every write so far survive a power loss. */
        void force() throws IOException;

        @Override
        void close();
    }

    /** A new file of documents, each after its length in four bytes and padded to a multiple of four. */
    interface Segment extends AutoCloseable {
        void append(byte[] document, int offset, int length) throws IOException;

        /** Makes every document so far survive a power loss. */
        void force() throws IOException;

        @Override
        void close() throws IOException;
    }

    /** Fails with the cure unless this JVM can write such files. */
    default void checkUsable() {}

    /** The room that is left on the disk that holds a folder, or the largest long if that is not known. */
    default long freeBytes(String folder) {
        return Long.MAX_VALUE;
    }

    /** Durably makes a file of this size, all of it allocated, and zero after the header. */
    Mapping map(String location, byte[] header, int bytes) throws IOException;

    /** Makes a segment in a folder of its own, for about this many bytes. */
    Segment create(String folder, int expectedBytes) throws IOException;

    /** Makes what a dead process wrote to a file survive a power loss. */
    void force(String location) throws IOException;

    /**
     * Whether a segment's name and size are durable from the start. If so, a power loss can only leave zeros in it, and
     * any other fault is damage.
     */
    boolean losesOnlyToZeros();
}
