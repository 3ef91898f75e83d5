package dev.gyre.checkpoint.internal.journal;

import java.io.IOException;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * An input ring's slots in a mapped file, so that a published entry already survives the process.
 *
 * <pre>
 * 0     | slots: 4 | bytes of a slot: 4 | bytes of overflow: 4 | CRC32C of these: 4 |
 * 64    | sequences that are known to be synced: bits 16-63 | check: bits 0-15 |
 * 4096  | slots | overflow area |
 * </pre>
 */
public final class RingFile implements AutoCloseable {
    private static final int SHAPE_BYTES = 12;
    private static final int SYNCED = 64;
    private static final int HEADER_BYTES = 4096;

    private final JournalDisk.Mapping mapping;
    private final Slots slots;

    private RingFile(JournalDisk.Mapping mapping, Slots.Shape shape) {
        this.mapping = mapping;
        slots = slots(mapping.buffer(), shape);
    }

    static RingFile create(JournalDisk disk, String location, Slots.Shape shape) throws IOException {
        byte[] header = new byte[SHAPE_BYTES + Integer.BYTES];
        UnsafeBuffer fields = new UnsafeBuffer(header);
        fields.putInt(0, shape.count());
        fields.putInt(4, shape.slotBytes());
        fields.putInt(8, shape.overflowBytes());
        fields.putInt(SHAPE_BYTES, JournalRecords.crc(header, 0, SHAPE_BYTES));
        return new RingFile(disk.map(location, header, fileBytes(shape)), shape);
    }

    /** What a dead process left in its ring. */
    record Remains(Slots slots, long syncedSequences) {
        static Remains of(String location, byte[] content) {
            UnsafeBuffer file = new UnsafeBuffer(content);
            if (content.length < HEADER_BYTES
                    || file.getInt(SHAPE_BYTES) != JournalRecords.crc(content, 0, SHAPE_BYTES)) {
                throw Journal.damaged(location, "has a damaged header");
            }
            Slots.Shape shape = new Slots.Shape(file.getInt(0), file.getInt(4), file.getInt(8));
            if (content.length < fileBytes(shape)) {
                throw Journal.damaged(location, "is cut short");
            }
            long synced = file.getLong(SYNCED);
            return new Remains(RingFile.slots(file, shape), synced == checked(synced >>> 16) ? synced >>> 16 : 0);
        }
    }

    public Slots slots() {
        return slots;
    }

    /** Makes the first so many sequences survive a power loss. */
    public void sync(long sequences) throws IOException {
        mapping.force();
        // Only afterwards: the claim must not reach the disk ahead of the slots.
        mapping.buffer().putLongOrdered(SYNCED, checked(sequences));
    }

    /** Unmaps the slots. Nothing may touch them again. */
    @Override
    public void close() {
        mapping.close();
    }

    private static int fileBytes(Slots.Shape shape) {
        return HEADER_BYTES + shape.ringBytes() + shape.overflowBytes();
    }

    private static Slots slots(UnsafeBuffer file, Slots.Shape shape) {
        return new Slots(
                shape,
                new UnsafeBuffer(file, HEADER_BYTES, shape.ringBytes()),
                new UnsafeBuffer(file, HEADER_BYTES + shape.ringBytes(), shape.overflowBytes()));
    }

    private static long checked(long value) {
        return (value << 16) | ((value * 0x9E3779B97F4A7C15L) >>> 48);
    }
}
