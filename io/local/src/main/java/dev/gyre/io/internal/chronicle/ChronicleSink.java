package dev.gyre.io.internal.chronicle;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.epoch.CheckpointLock;
import dev.gyre.checkpoint.internal.journal.Chronicles;
import dev.gyre.checkpoint.internal.journal.QueueSpace;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.TableStoreWriteLock;
import net.openhft.chronicle.threads.Pauser;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Appends a document for each row, which readers see at once. Each carries its output's number, so after a crash the
 * queue itself says where the replay must go on.
 *
 * <p>The sink owns the queue's clock. It starts a new file for each run, since a file from before a crash must never be
 * appended to, and otherwise only between epochs, so that no more than one file is ever unsynced.
 */
final class ChronicleSink implements Sink {
    /** Room for four of an hourly file's indexes. */
    private static final long HEADROOM_BYTES = 128L << 10;

    private final Path folder;
    private final boolean mustBeNew;
    private final WireEncoder encoder;
    private final Stamp stamp = new Stamp();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private @Nullable SingleChronicleQueue queue;
    private @Nullable ExcerptAppender appender;
    private @Nullable FileChannel file;
    private @Nullable QueueSpace space;
    private volatile long queueTimeMillis;
    private long owner;
    private boolean unsynced;
    private SyncPoint synced = SyncPoint.NONE;
    private long endOffset;
    private long generation;
    private long position;
    private long index;

    ChronicleSink(Path folder, StructType schema, boolean mustBeNew) {
        this.folder = folder;
        this.mustBeNew = mustBeNew;
        encoder = new WireEncoder(schema);
    }

    @Override
    public String destination() {
        return "chronicle:" + folder;
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.EXACTLY_ONCE_AT_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) throws IOException {
        resources.push(lock());
        if (mustBeNew && !QueueRepair.files(folder).isEmpty()) {
            throw new GyreException(
                    "PATH_ALREADY_EXISTS",
                    "%s already holds a queue. Use the mode append, or another path.".formatted(folder));
        }
        owner = Stamp.ownerOf(context);
        synced = QueueRepair.repair(folder, owner, SyncPoint.of(context.staged()));
        QueueSpace.requireForNewFile(folder);
        queueTimeMillis = System.currentTimeMillis();
        queue = Chronicles.builder(folder)
                .rollCycle(RollCycles.FAST_HOURLY)
                .timeProvider(() -> queueTimeMillis)
                .build();
        resources.push(queue);
        // A dead writer may have left this lock, and the one on the folder shows that no live one has it.
        try (TableStoreWriteLock writeLock = new TableStoreWriteLock(queue.metaStore(), Pauser::sleepy, 0L)) {
            if (writeLock.locked()) {
                writeLock.forceUnlock();
            }
        }
        long cycleMillis = queue.rollCycle().lengthInMillis();
        if (!QueueRepair.files(folder).isEmpty()) {
            queueTimeMillis = Math.max(queueTimeMillis, queue.epoch() + (queue.lastCycle() + 1L) * cycleMillis);
        }
        return HeldOutput.upTo(synced.generation(), synced.position(), synced.index());
    }

    private CheckpointLock lock() {
        try {
            return CheckpointLock.acquire(folder);
        } catch (CheckpointException e) {
            if (!e.condition().equals(CheckpointException.IN_USE)) {
                throw new GyreException("IO_ERROR", e.reason(), e);
            }
            throw new GyreException(
                    "QUEUE_IN_USE",
                    "Another query writes to the queue %s. Stop it, or give this one its own queue.".formatted(folder),
                    e);
        }
    }

    @Override
    public void write(Row row, OutputNumber number) throws IOException {
        Slice document = encoder.encode(RowView.binary(row), Stamp.BYTES);
        stamp.put(document.buffer(), document.length(), owner, number);
        ExcerptAppender writer = appender();
        requireNonNull(space).allocate(writer.wire().bytes().writePosition(), document.length());
        try (DocumentContext context = writer.writingDocument()) {
            Bytes<?> bytes = context.wire().bytes();
            bytes.write(document.buffer().byteArray(), 0, document.length());
            endOffset = bytes.writePosition();
        }
        generation = number.generation();
        position = number.position();
        index = number.index();
        unsynced = true;
    }

    private ExcerptAppender appender() throws IOException {
        if (appender == null) {
            appender = requireNonNull(queue, "The sink is not open.").createAppender();
            appender.singleThreadedCheckDisabled(true);
            resources.push(appender);
        }
        if (file == null) {
            QueueSpace.requireForNewFile(folder);
            // The file comes into being with its first document.
            try (DocumentContext first = appender.writingDocument(true)) {
                first.wire().write("writer").text("gyre");
            }
            Path path = appender.currentFile().toPath();
            file = FileChannel.open(path, StandardOpenOption.WRITE);
            space = new QueueSpace(file, HEADROOM_BYTES);
            file.force(true);
            try (FileChannel metadata = FileChannel.open(
                            folder.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE), StandardOpenOption.WRITE);
                    FileChannel names = FileChannel.open(folder)) {
                metadata.force(true);
                names.force(true);
            }
        }
        return appender;
    }

    @Override
    public byte[] stage(long epoch) throws IOException {
        if (file != null && unsynced) {
            // Through the file, because Chronicle's own sync does not reach the disk.
            file.force(false);
            unsynced = false;
            String name = requireNonNull(appender).currentFile().getName();
            synced = new SyncPoint(name, BitUtil.align(endOffset, Integer.BYTES), generation, position, index);
        }
        followWallClock();
        return synced.toBytes();
    }

    private void followWallClock() throws IOException {
        int cycle = requireNonNull(queue).cycle();
        queueTimeMillis = Math.max(queueTimeMillis, System.currentTimeMillis());
        if (file != null && queue.cycle() != cycle) {
            file.close();
            file = null;
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(file);
        CloseHelper.closeAll(resources);
        resources.clear();
    }
}
