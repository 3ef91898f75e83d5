package dev.gyre.checkpoint.internal.memory;

import dev.gyre.checkpoint.internal.CheckpointException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BufferUtil;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Blocks in a mapped temporary file. They are addressed like any memory, and the operating system decides which of
 * their pages stay in its cache. The file is unlinked as soon as it is open, so not even {@code kill -9} leaves it behind.
 *
 * <p>Each block is written through the file before it is handed out, so that a full disk is an exception here and not a
 * SIGBUS later. Sizes are rounded up to a power of two, and a freed block waits for the next request of its size.
 */
final class SpillFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpillFile.class);
    private static final int EXTENT_BYTES = 64 << 20;
    /** What is left to the disk's other users, and to the checkpoint's last manifest. */
    private static final long SPARE_DISK_BYTES = 64L << 20;

    private final MemoryBudget budget;
    private final List<MappedByteBuffer> extents = new ArrayList<>();
    /** By the logarithm of the size: the first free block, whose first word names the next. */
    private final long[] freeBlocks = new long[Integer.SIZE];

    private @Nullable OpenFile file;
    private long extentAddress;
    private long extentOffset;
    private long extentBytes;
    private long carvedBytes;
    private long diskBytes;

    SpillFile(MemoryBudget budget) {
        this.budget = budget;
    }

    /** The address of room for an arena's header and so many bytes. */
    long allocate(int bytes) {
        int size = sizeClass(bytes);
        long block = freeBlocks[size];
        if (block != 0) {
            freeBlocks[size] = Native.getLong(block);
            return block;
        }
        try {
            return carve(Arena.HEADER_BYTES + (1L << size));
        } catch (IOException failure) {
            throw CheckpointException.failed(
                    "spill state to", budget.spillFolder().toString(), failure);
        }
    }

    void free(long block, int bytes) {
        int size = sizeClass(bytes);
        Native.putLong(block, freeBlocks[size]);
        freeBlocks[size] = block;
    }

    @Override
    public void close() {
        extents.forEach(IoUtil::unmap);
        extents.clear();
        budget.returnDisk(diskBytes);
        diskBytes = 0;
        if (file != null) {
            file.close();
            file = null;
        }
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, Long.BYTES) - 1);
    }

    private long carve(long bytes) throws IOException {
        budget.takeDisk(bytes);
        diskBytes += bytes;
        if (file == null) {
            file = new OpenFile(budget.spillFolder());
        }
        if (bytes > extentBytes - carvedBytes) {
            mapExtent(file, (bytes + EXTENT_BYTES - 1) / EXTENT_BYTES * EXTENT_BYTES);
        }
        file.fill(extentOffset + carvedBytes, bytes);
        carvedBytes += bytes;
        return extentAddress + carvedBytes - bytes;
    }

    private void mapExtent(OpenFile file, long bytes) throws IOException {
        if (Files.getFileStore(budget.spillFolder()).getUsableSpace() < bytes + SPARE_DISK_BYTES) {
            throw new IOException("The disk is nearly full");
        }
        MappedByteBuffer extent = file.map(extentOffset + extentBytes, bytes);
        extents.add(extent);
        extentAddress = BufferUtil.address(extent);
        extentOffset += extentBytes;
        extentBytes = bytes;
        carvedBytes = 0;
    }

    private static final class OpenFile {
        private final byte[] zeros = new byte[64 << 10];
        private final File name;
        private final RandomAccessFile file;
        private final boolean unlinked;

        OpenFile(Path folder) throws IOException {
            Files.createDirectories(folder);
            name = Files.createTempFile(folder, "gyre-spill-", ".tmp").toFile();
            try {
                file = new RandomAccessFile(name, "rw");
            } finally {
                unlinked = name.delete();
            }
        }

        void fill(long offset, long bytes) throws IOException {
            file.seek(offset);
            for (long left = bytes; left > 0; left -= zeros.length) {
                file.write(zeros, 0, (int) Math.min(left, zeros.length));
            }
        }

        /** An inline query runs on its senders' threads, whose interrupts would close the channel. */
        MappedByteBuffer map(long offset, long bytes) throws IOException {
            boolean interrupted = Thread.interrupted();
            try {
                return file.getChannel().map(FileChannel.MapMode.READ_WRITE, offset, bytes);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        void close() {
            try {
                file.close();
                if (!unlinked) {
                    Files.deleteIfExists(name.toPath());
                }
            } catch (IOException failure) {
                LOG.warn("Cannot remove the spill file {}", name, failure);
            }
        }
    }
}
