package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/** The first {@code sizeBytes} of a file: what it held when it was listed, whatever has been appended since. */
public record DataFile(Storage storage, String location, long sizeBytes) {
    private static final int SAMPLE_BYTES = 16 << 10;

    /** Reads the bytes, and fails if the file no longer has them all. */
    public InputStream open() throws IOException {
        return new Prefix(storage.read(location));
    }

    DataFile prefix(long bytes) {
        return new DataFile(storage, location, bytes);
    }

    /** A checksum of the two ends, which tells a file that was appended to from one that was written again. */
    int fingerprint() throws IOException {
        CRC32C checksum = new CRC32C();
        try (InputStream in = storage.read(location)) {
            int headBytes = (int) Math.min(SAMPLE_BYTES, sizeBytes);
            int tailBytes = (int) Math.min(SAMPLE_BYTES, sizeBytes - headBytes);
            checksum.update(in.readNBytes(headBytes));
            in.skipNBytes(sizeBytes - headBytes - tailBytes);
            checksum.update(in.readNBytes(tailBytes));
        }
        return (int) checksum.getValue();
    }

    boolean fingerprintCoversAll() {
        return sizeBytes <= 2L * SAMPLE_BYTES;
    }

    GyreException changed() {
        return new GyreException(
                "FILE_CHANGED",
                "%s changed while the query still needed its old content. Put that back, and give new data a new name."
                        .formatted(location));
    }

    private final class Prefix extends InputStream {
        private final InputStream in;
        private long remaining = sizeBytes;

        Prefix(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (remaining == 0) {
                return length == 0 ? 0 : -1;
            }
            int count = in.read(into, offset, (int) Math.min(length, remaining));
            if (count < 0) {
                throw changed();
            }
            remaining -= count;
            return count;
        }

        /** Exact, because the JDK's gzip reader asks it whether another member follows. */
        @Override
        public int available() {
            return (int) Math.min(remaining, Integer.MAX_VALUE);
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
