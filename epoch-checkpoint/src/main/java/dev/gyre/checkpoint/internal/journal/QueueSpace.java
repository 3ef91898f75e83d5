package dev.gyre.checkpoint.internal.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Keeps a queue's file allocated ahead of its writer. Chronicle's files are sparse and written through a mapping, where a
 * full disk is a SIGBUS. Here it is an exception, whoever else is filling the disk.
 */
public final class QueueSpace {
    /** More than a queue's header, its metadata file and its first indexes. */
    private static final long NEW_FILE_BYTES = 4L << 20;

    private final FileChannel file;
    private final long headroomBytes;
    private long allocatedBytes;

    /** The headroom must hold the indexes that Chronicle may add after any document. */
    public QueueSpace(FileChannel file, long headroomBytes) {
        this.file = file;
        this.headroomBytes = headroomBytes;
    }

    /** Chronicle writes the start of a new file before it can be allocated, so for that the free space must do. */
    public static void requireForNewFile(Path folder) throws IOException {
        if (folder.toFile().getUsableSpace() < NEW_FILE_BYTES) {
            throw new IOException("No space left on device");
        }
    }

    /** Makes room for so many bytes after the end of what has been written, which it leaves alone. */
    public void allocate(long end, int bytes) throws IOException {
        if (end + bytes + headroomBytes > allocatedBytes) {
            long to = end + bytes + 2 * headroomBytes;
            LocalJournalDisk.allocate(file, Math.max(end, allocatedBytes), to);
            allocatedBytes = to;
        }
    }
}
