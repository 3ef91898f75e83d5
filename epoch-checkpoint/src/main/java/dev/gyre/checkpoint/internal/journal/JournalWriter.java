package dev.gyre.checkpoint.internal.journal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Appends one generation's records to a series of segments. One thread at a time. */
public final class JournalWriter implements AutoCloseable {
    /** Chronicle takes no document longer than a quarter of a segment, so a long record is split over several. */
    static final int MAX_DOCUMENT_BYTES = 1 << 18;

    private final Journal journal;
    private final JournalDisk disk;
    private final long generation;
    private final int segmentBytes;
    private JournalDisk.@Nullable Segment segment;
    private long segmentLength;
    private long position;

    JournalWriter(Journal journal, JournalDisk disk, Generation generation, int segmentBytes) {
        this.journal = journal;
        this.disk = disk;
        this.generation = generation.number();
        this.segmentBytes = segmentBytes;
        position = generation.firstPosition();
    }

    /**
     * Appends the builder's entries, which stand for the positions up to the given one, and clears it.
     *
     * @param durably whether they must survive a power loss once this returns
     */
    public void append(JournalRecords.Builder record, long nextPosition, boolean durably) throws IOException {
        int length = record.length();
        byte[] bytes = record.finish(position, nextPosition);
        JournalDisk.Segment current = segmentFor(length);
        for (int offset = 0; offset < length; offset += MAX_DOCUMENT_BYTES) {
            current.append(bytes, offset, Math.min(MAX_DOCUMENT_BYTES, length - offset));
        }
        if (durably) {
            current.force();
        }
        segmentLength += length;
        position = nextPosition;
        record.clear();
    }

    private JournalDisk.Segment segmentFor(int recordBytes) throws IOException {
        JournalDisk.Segment current = segment;
        if (current == null || segmentLength + recordBytes > segmentBytes) {
            close();
            current = disk.create(journal.segment(generation, position), Math.max(segmentBytes, recordBytes));
            segment = current;
            segmentLength = 0;
        }
        return current;
    }

    @Override
    public void close() throws IOException {
        JournalDisk.Segment closing = segment;
        segment = null;
        if (closing != null) {
            closing.close();
        }
    }
}
