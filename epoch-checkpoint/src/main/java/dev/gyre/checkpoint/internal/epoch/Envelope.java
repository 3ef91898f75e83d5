package dev.gyre.checkpoint.internal.epoch;

import dev.gyre.checkpoint.internal.CheckpointException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The frame of the head and of a manifest, which every later format keeps. Numbers are big-endian.
 *
 * <pre>
 *  0        4                8
 *  | "GYRE" | format version | content ... | CRC32C of all that comes before |
 * </pre>
 */
final class Envelope {
    private static final int MAGIC = 0x47595245;
    private static final int HEADER_BYTES = 8;

    /** Writes some content. */
    interface Encoder {
        void write(DataOutputStream out) throws IOException;
    }

    /** Reads some content. */
    interface Decoder<T> {
        T read(DataInputStream in) throws IOException;
    }

    /** Writes one element of a list. */
    interface ElementEncoder<T> {
        void write(T element, DataOutputStream out) throws IOException;
    }

    private Envelope() {}

    static byte[] seal(Encoder content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(MAGIC);
            out.writeInt(Checkpoint.FORMAT_VERSION);
            content.write(out);
            out.writeInt(0);
        } catch (IOException nameTooLong) {
            throw new UncheckedIOException(nameTooLong);
        }
        byte[] sealed = bytes.toByteArray();
        int end = sealed.length - Integer.BYTES;
        return ByteBuffer.wrap(sealed).putInt(end, checksum(sealed, end)).array();
    }

    static <T> T open(Folder folder, String name, byte[] sealed, Decoder<T> content) {
        int end = sealed.length - Integer.BYTES;
        ByteBuffer frame = ByteBuffer.wrap(sealed);
        if (end < HEADER_BYTES || frame.getInt(0) != MAGIC) {
            throw folder.damaged(name, "is cut short, or was not written by Gyre");
        }
        int version = frame.getInt(Integer.BYTES);
        if (version > Checkpoint.FORMAT_VERSION) {
            throw new CheckpointException(
                    CheckpointException.FORMAT_TOO_NEW,
                    "The checkpoint file %s has format version %d, and this Gyre reads up to version %d. Run the newer Gyre that wrote it."
                            .formatted(folder.locate(name), version, Checkpoint.FORMAT_VERSION));
        }
        if (frame.getInt(end) != checksum(sealed, end)) {
            throw folder.damaged(name, "is cut short or has changed since it was written");
        }
        try {
            return content.read(
                    new DataInputStream(new ByteArrayInputStream(sealed, HEADER_BYTES, end - HEADER_BYTES)));
        } catch (IOException malformed) {
            throw folder.damaged(name, "is not what its name says (" + malformed + ")");
        }
    }

    static <T> void writeList(DataOutputStream out, Collection<T> elements, ElementEncoder<T> encoder)
            throws IOException {
        out.writeInt(elements.size());
        for (T element : elements) {
            encoder.write(element, out);
        }
    }

    static <T> List<T> readList(DataInputStream in, Decoder<T> decoder) throws IOException {
        List<T> elements = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            elements.add(decoder.read(in));
        }
        return List.copyOf(elements);
    }

    static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}
