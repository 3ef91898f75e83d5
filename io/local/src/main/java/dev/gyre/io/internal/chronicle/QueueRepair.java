package dev.gyre.io.internal.chronicle;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.BitUtil;

/**
 * Readies a queue's files for a sink that may have crashed, before Chronicle opens them. A file is a chain of documents:
 *
 * <pre>
 * | not complete: 1 bit | metadata: 1 bit | length: 30 bits | the document | padding to four bytes | ...
 * </pre>
 *
 * After a power loss, any page written since the last sync may be zeros. So each file that may hold such pages is ended
 * at its first document that is torn or fails its checksum. What the sink holds is then a prefix of its output, and the
 * replay writes the rest to a new file.
 */
final class QueueRepair {
    static final String EXTENSION = ".cq4";

    private static final int NOT_COMPLETE = 0x8000_0000;
    private static final int METADATA = 0x4000_0000;
    private static final int END_OF_FILE = NOT_COMPLETE | METADATA;
    private static final int LENGTH_MASK = METADATA - 1;

    private final long owner;
    private final Stamp stamp = new Stamp();
    private final SliceBuilder document = new SliceBuilder(LENGTH_MASK);
    private SyncPoint held;

    private QueueRepair(long owner, SyncPoint committed) {
        this.owner = owner;
        held = committed;
    }

    /** The files of a queue, oldest first. */
    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(EXTENSION))
                    .sorted()
                    .toList();
        }
    }

    /** Ends the files, and gives the owner's last output that they hold. */
    static SyncPoint repair(Path folder, long owner, SyncPoint committed) throws IOException {
        QueueRepair repair = new QueueRepair(owner, committed);
        List<Path> files = files(folder);
        for (Path file : files) {
            int order = file.getFileName().toString().compareTo(committed.file());
            if (order >= 0) {
                repair.scan(file, order == 0 ? committed.offset() : 0, file.equals(files.get(files.size() - 1)));
            }
        }
        return repair.held;
    }

    private void scan(Path file, long from, boolean newest) throws IOException {
        long offset = from;
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            DataInputStream in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(channel.position(from)), 1 << 16));
            long size = channel.size();
            if (from > size) {
                throw new GyreException(
                        "QUEUE_DAMAGED",
                        "%s is shorter than what was committed to it. Restore it, or write to a new queue."
                                .formatted(file));
            }
            while (offset + Integer.BYTES <= size) {
                int header = Integer.reverseBytes(in.readInt());
                int length = BitUtil.align(header & LENGTH_MASK, Integer.BYTES);
                if (header == END_OF_FILE) {
                    return;
                }
                if ((header & NOT_COMPLETE) != 0 || length == 0 || offset + Integer.BYTES + length > size) {
                    break;
                }
                document.clear().extend(length);
                in.readFully(document.buffer().byteArray(), 0, length);
                Slice bytes = document.slice();
                boolean data = (header & METADATA) == 0;
                if (data && !stamp.isIntact(bytes)) {
                    break;
                }
                offset += Integer.BYTES + length;
                if (data && Stamp.isOn(bytes) && Stamp.owner(bytes) == owner) {
                    held = new SyncPoint(
                            file.getFileName().toString(),
                            offset,
                            Stamp.generation(bytes),
                            Stamp.position(bytes),
                            Stamp.index(bytes));
                } else if (data && !newest) {
                    return; // A file has one writer, and this one's has moved on.
                }
            }
            if (offset > 0) {
                channel.write(
                        ByteBuffer.allocate(Integer.BYTES)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putInt(0, END_OF_FILE),
                        offset);
                channel.force(false);
                return;
            }
        }
        // Its own header never reached the disk, which the sink waits for before it writes a row.
        Files.move(file, file.resolveSibling(file.getFileName() + ".torn"), StandardCopyOption.REPLACE_EXISTING);
    }
}
