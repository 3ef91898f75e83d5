package dev.gyre.checkpoint.internal.epoch;

import dev.gyre.checkpoint.internal.CheckpointException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.zip.CRC32C;
import org.agrona.CloseHelper;

/** Reads a stored file from start to end, and fails unless it has the size and the checksum that were recorded. */
final class CheckedReader implements AutoCloseable {
    private static final int SKIP_BYTES = 64 << 10;

    private final Folder folder;
    private final StoredFile file;
    private final InputStream in;
    private final CRC32C checksum = new CRC32C();
    private long readBytes;

    CheckedReader(Folder folder, StoredFile file) {
        this.folder = folder;
        this.file = file;
        try {
            in = folder.storage().read(folder.locate(file.name()));
        } catch (NoSuchFileException missing) {
            throw folder.damaged(file.name(), "is missing");
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    long remainingBytes() {
        return file.sizeBytes() - readBytes;
    }

    void read(byte[] into, int length) {
        int got = readUpTo(into, length);
        readBytes += got;
        if (got < length) {
            throw folder.damaged(
                    file.name(), "is cut short: it has %d bytes of %d".formatted(readBytes, file.sizeBytes()));
        }
        checksum.update(into, 0, length);
    }

    /** Reads whatever is left, and judges the whole. */
    void finish() {
        byte[] rest = new byte[(int) Math.min(SKIP_BYTES, remainingBytes() + 1)];
        while (remainingBytes() > 0) {
            read(rest, (int) Math.min(rest.length, remainingBytes()));
        }
        if (readUpTo(rest, 1) > 0 || (int) checksum.getValue() != file.checksum()) {
            throw changed();
        }
    }

    CheckpointException changed() {
        return folder.damaged(file.name(), "has changed since it was written");
    }

    @Override
    public void close() {
        CloseHelper.quietClose(in);
    }

    private int readUpTo(byte[] into, int length) {
        try {
            return in.readNBytes(into, 0, length);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    private CheckpointException failed(IOException failure) {
        return CheckpointException.failed("read", folder.locate(file.name()), failure);
    }
}
