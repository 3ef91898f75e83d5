package dev.gyre.io.internal.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.SinkContext;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import java.util.HexFormat;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The first field of every document that the sink writes. It says whose output the document is and which, and makes up
 * for Chronicle's lack of checksums.
 *
 * <pre>
 * | name and type of the field, in binary wire: 9 | CRC32C: 4 | length: 4 | owner: 8 | generation: 8 | position: 8 | index: 8 |
 * </pre>
 *
 * Numbers are little-endian. The length is the document's, and the checksum covers all of it that follows the checksum.
 */
final class Stamp {
    static final String FIELD = "_gyre";

    /** A name of five letters; a value of 41 bytes; an array of bytes. */
    private static final Slice PREFIX = Slice.of(HexFormat.of().parseHex("c5" + "5f67797265" + "8029" + "8a"));

    private static final int CHECKSUM = 9;
    private static final int LENGTH = CHECKSUM + Integer.BYTES;
    private static final int OWNER = LENGTH + Integer.BYTES;
    private static final int GENERATION = OWNER + Long.BYTES;
    private static final int POSITION = GENERATION + Long.BYTES;
    private static final int INDEX = POSITION + Long.BYTES;
    static final int BYTES = INDEX + Long.BYTES;

    private final CRC32C checksum = new CRC32C();

    /** Stands for one sink of one checkpoint. */
    static long ownerOf(SinkContext context) {
        UUID hash = UUID.nameUUIDFromBytes((context.checkpointId() + "/" + context.sinkName()).getBytes(UTF_8));
        return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
    }

    /** Fills the first {@link #BYTES} of a document whose other fields are written. It lies at the start of an array. */
    void put(UnsafeBuffer document, int length, long owner, OutputNumber number) {
        document.putBytes(0, PREFIX.buffer(), 0, CHECKSUM);
        document.putInt(LENGTH, length);
        document.putLong(OWNER, owner);
        document.putLong(GENERATION, number.generation());
        document.putLong(POSITION, number.position());
        document.putLong(INDEX, number.index());
        document.putInt(CHECKSUM, checksumOf(document, length));
    }

    static boolean isOn(Slice document) {
        return document.length() >= BYTES && Bytes.matchesAt(document, 0, PREFIX);
    }

    /** Whether a document shows neither a wrong checksum nor, in place of its first field, the zeros of a lost page. */
    boolean isIntact(Slice document) {
        if (!isOn(document)) {
            int same = 0;
            while (same < Math.min(CHECKSUM, document.length()) && document.byteAt(same) == PREFIX.byteAt(same)) {
                same++;
            }
            return document.length() < BYTES || document.longAt(same) != 0 || document.longAt(same + Long.BYTES) != 0;
        }
        int length = document.buffer().getInt(LENGTH);
        return length >= BYTES
                && length <= document.length()
                && checksumOf(document.buffer(), length) == document.buffer().getInt(CHECKSUM);
    }

    static long owner(Slice document) {
        return document.longAt(OWNER);
    }

    static long generation(Slice document) {
        return document.longAt(GENERATION);
    }

    static long position(Slice document) {
        return document.longAt(POSITION);
    }

    static long index(Slice document) {
        return document.longAt(INDEX);
    }

    private int checksumOf(UnsafeBuffer document, int length) {
        checksum.reset();
        checksum.update(document.byteArray(), LENGTH, length - LENGTH);
        return (int) checksum.getValue();
    }
}
