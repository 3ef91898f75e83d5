package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * The files of one epoch, and what becomes of each. It is kept in the checkpoint, and beside the staged files.
 *
 * <pre>
 * | version: 1 | epoch: 8 | moves: 4 | staged name, public path | ... | removals: 4 | public path | ... | CRC32C: 4 |
 * </pre>
 *
 * Numbers are big-endian, and names are as {@link DataOutputStream#writeUTF} writes them.
 *
 * @param moves for each staged file, its path below the sink's folder
 * @param removals the files that the epoch replaces
 */
record Publication(long epoch, Map<String, String> moves, List<String> removals) {
    static final Publication NONE = new Publication(0, Map.of(), List.of());

    private static final int VERSION = 1;

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(VERSION);
        out.writeLong(epoch);
        out.writeInt(moves.size());
        for (Map.Entry<String, String> move : moves.entrySet()) {
            out.writeUTF(move.getKey());
            out.writeUTF(move.getValue());
        }
        out.writeInt(removals.size());
        for (String removal : removals) {
            out.writeUTF(removal);
        }
        out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    /** The origin names where the bytes were kept. */
    static Publication of(byte[] bytes, String origin) throws IOException {
        int length = bytes.length - Integer.BYTES;
        if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw new GyreException(
                    "SINK_RECORD_DAMAGED",
                    "%s is damaged. Restore it, or remove it and check the sink's last files for repeats."
                            .formatted(origin));
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new GyreException(
                    "UNSUPPORTED_FORMAT_VERSION",
                    "%s has format version %d, and this Gyre reads version %d. Use a newer Gyre."
                            .formatted(origin, version, VERSION));
        }
        long epoch = in.readLong();
        Map<String, String> moves = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            moves.put(in.readUTF(), in.readUTF());
        }
        List<String> removals = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            removals.add(in.readUTF());
        }
        return new Publication(epoch, moves, removals);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}
