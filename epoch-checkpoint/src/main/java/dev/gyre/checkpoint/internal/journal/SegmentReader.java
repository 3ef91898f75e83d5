package dev.gyre.checkpoint.internal.journal;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment's records as a stream. Chronicle's own reader maps the file and trusts it, which a file that a crash
 * or a disk has damaged does not deserve.
 */
final class SegmentReader implements AutoCloseable {
    private static final int UNFINISHED = 1 << 31;
    private static final int METADATA = 1 << 30;
    private static final int SECTOR_BYTES = 512;

    /** Why there are no more records. */
    enum End {
        /** Nothing more was written, or what was has been lost in the way that a crash loses it. */
        BLANK,
        CUT_SHORT,
        CHANGED
    }

    private final DataInputStream in;
    private long fileOffset;
    private boolean sawBlankSector;
    private End end = End.BLANK;

    SegmentReader(InputStream file) {
        in = new DataInputStream(new BufferedInputStream(file, 1 << 16));
    }

    /** The next record, or null at the end. */
    JournalRecords.@Nullable Cursor next() throws IOException {
        try {
            byte[] record = nextRecord();
            JournalRecords.Cursor cursor = record == null ? null : JournalRecords.Cursor.of(record);
            if (record != null && cursor == null && !sawBlankSector) {
                end = End.CHANGED;
            }
            return cursor;
        } catch (EOFException e) {
            end = End.CUT_SHORT;
            return null;
        }
    }

    End end() {
        return end;
    }

    private byte @Nullable [] nextRecord() throws IOException {
        sawBlankSector = false;
        byte[] first = nextDocument();
        if (first == null || first.length < JournalRecords.HEADER_BYTES) {
            return first;
        }
        int length = new UnsafeBuffer(first).getInt(JournalRecords.LENGTH);
        if (length <= first.length) {
            return first;
        }
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        record.writeBytes(first);
        while (record.size() < length) {
            byte[] more = nextDocument();
            if (more == null) {
                return null;
            }
            record.writeBytes(more);
        }
        return record.toByteArray();
    }

    private byte @Nullable [] nextDocument() throws IOException {
        while (true) {
            int header = Integer.reverseBytes(in.readInt());
            fileOffset += Integer.BYTES;
            if (header == 0 || (header & UNFINISHED) != 0) {
                return null;
            }
            int length = BitUtil.align(header & ~METADATA, Integer.BYTES);
            if (length > JournalWriter.MAX_DOCUMENT_BYTES) {
                end = End.CHANGED;
                return null;
            }
            byte[] document = new byte[length];
            in.readFully(document);
            long start = fileOffset;
            fileOffset += length;
            if ((header & METADATA) == 0) {
                sawBlankSector |= hasBlankSector(document, start);
                return document;
            }
        }
    }

    /** Whether the document's share of some sector is all zeros, as after a power loss. */
    private static boolean hasBlankSector(byte[] document, long start) {
        boolean blank = true;
        for (int i = 0; i < document.length; i++) {
            blank &= document[i] == 0;
            if ((start + i + 1) % SECTOR_BYTES == 0 || i + 1 == document.length) {
                if (blank) {
                    return true;
                }
                blank = true;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
