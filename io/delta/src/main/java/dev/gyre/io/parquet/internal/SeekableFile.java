package dev.gyre.io.parquet.internal;

import dev.gyre.storage.Storage;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a stored file at any position, by starting a new read where the last one did not stop. */
public final class SeekableFile extends InputStream {
    private final Storage storage;
    private final String location;
    private final byte[] one = new byte[1];
    private @Nullable InputStream in;
    private long position;
    private @Nullable IOException failure;

    public SeekableFile(Storage storage, String location) {
        this.storage = storage;
        this.location = location;
    }

    public long position() {
        return position;
    }

    public void seek(long newPosition) throws IOException {
        if (newPosition != position) {
            close();
            position = newPosition;
        }
    }

    @Override
    public int read() throws IOException {
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            if (in == null) {
                in = new BufferedInputStream(storage.read(location, position));
            }
            int count = in.read(into, offset, length);
            position += Math.max(count, 0);
            return count;
        } catch (EOFException pastTheEnd) {
            return -1;
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    /** Throws what the storage threw, if it did. A library may have wrapped that to look like a damaged file. */
    void rethrowFailure() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void close() throws IOException {
        InputStream closing = in;
        in = null;
        if (closing != null) {
            closing.close();
        }
    }
}
