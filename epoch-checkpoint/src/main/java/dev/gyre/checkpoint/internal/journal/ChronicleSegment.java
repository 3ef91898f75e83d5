package dev.gyre.checkpoint.internal.journal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.wire.DocumentContext;

/**
 * A Chronicle queue of one file. Its clock stands still, so it never rolls, and it is never opened again, so it meets
 * neither a torn document nor a dead writer's lock.
 */
final class ChronicleSegment implements JournalDisk.Segment {
    /** Room for the queue's header, its metadata file and its indexes. */
    private static final int HEADROOM_BYTES = 1 << 20;

    private static final int INDEX_COUNT = 1 << 9;
    private static final int INDEX_SPACING = 1 << 8;
    private static final long INDEX_BYTES = 3L * INDEX_COUNT * Long.BYTES;

    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final FileChannel file;
    private final QueueSpace space;

    private ChronicleSegment(ChronicleQueue queue, ExcerptAppender appender, FileChannel file) {
        this.queue = queue;
        this.appender = appender;
        this.file = file;
        space = new QueueSpace(file, INDEX_BYTES);
    }

    static ChronicleSegment create(Path folder, int expectedBytes) throws IOException {
        Files.createDirectories(folder);
        QueueSpace.requireForNewFile(folder);
        ChronicleQueue queue = Chronicles.builder(folder)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0)
                .indexCount(INDEX_COUNT)
                .indexSpacing(INDEX_SPACING)
                .blockSize(expectedBytes + HEADROOM_BYTES)
                .build();
        try {
            ExcerptAppender appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            // The file comes into being with its first document.
            try (DocumentContext first = appender.writingDocument(true)) {
                first.wire().bytes().writeInt(0);
            }
            Path path = folder.resolve(JournalDisk.SEGMENT_FILE);
            FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE);
            try {
                ChronicleSegment segment = new ChronicleSegment(queue, appender, file);
                segment.space.allocate(appender.wire().bytes().writePosition(), 0);
                file.force(true);
                LocalJournalDisk.forceFolders(path);
                return segment;
            } catch (IOException e) {
                file.close();
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    /** The content goes in through the file, which costs a third of faulting in each page of the mapping. */
    @Override
    public void append(byte[] document, int offset, int length) throws IOException {
        try (DocumentContext context = appender.writingDocument()) {
            Bytes<?> bytes = context.wire().bytes();
            long start = bytes.writePosition();
            ByteBuffer content = ByteBuffer.wrap(document, offset, length);
            while (content.hasRemaining()) {
                file.write(content, start + content.position() - offset);
            }
            space.allocate(start + length, 0);

            bytes.writeSkip(length);
        }
    }

    /** Through the file, because Chronicle's own sync does not reach the disk. */
    @Override
    public void force() throws IOException {
        file.force(false);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            queue.close();
        }
    }
}
