package dev.gyre.checkpoint.internal.memory;

import dev.gyre.checkpoint.internal.CheckpointException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** The native memory and the spill disk that the stores of one query share. Any thread may use it. */
public final class MemoryBudget {
    private final long memoryLimitBytes;
    private final long diskLimitBytes;
    private final Path spillFolder;
    private final AtomicLong memoryBytes = new AtomicLong();
    private final AtomicLong diskBytes = new AtomicLong();

    /** A budget that spills to the system's folder for temporary files. */
    public MemoryBudget(long memoryLimitBytes, long diskLimitBytes) {
        this(memoryLimitBytes, diskLimitBytes, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public MemoryBudget(long memoryLimitBytes, long diskLimitBytes, Path spillFolder) {
        this.memoryLimitBytes = memoryLimitBytes;
        this.diskLimitBytes = diskLimitBytes;
        this.spillFolder = spillFolder;
    }

    public static MemoryBudget unlimited() {
        return new MemoryBudget(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** The native memory in use. It never passes the limit, and is zero once every store is closed. */
    public long memoryBytes() {
        return memoryBytes.get();
    }

    /** The disk that spill files take. */
    public long diskBytes() {
        return diskBytes.get();
    }

    Path spillFolder() {
        return spillFolder;
    }

    /** Whether so much is left that a store may hold on to memory that it does not use. */
    boolean isAmple() {
        return memoryBytes.get() < memoryLimitBytes / 2;
    }

    boolean takeMemory(long bytes) {
        return take(memoryBytes, bytes, memoryLimitBytes);
    }

    void returnMemory(long bytes) {
        memoryBytes.addAndGet(-bytes);
    }

    void takeDisk(long bytes) {
        if (!take(diskBytes, bytes, diskLimitBytes)) {
            throw new CheckpointException(
                    CheckpointException.STATE_TOO_LARGE,
                    ("The state has filled its %d bytes of memory and its %d bytes of disk. Bound it with a watermark or"
                                    + " stateTtl, or raise the setting gyre.maxStateDiskBytes.")
                            .formatted(memoryLimitBytes, diskLimitBytes));
        }
    }

    void returnDisk(long bytes) {
        diskBytes.addAndGet(-bytes);
    }

    private static boolean take(AtomicLong used, long bytes, long limit) {
        for (long before = used.get(); bytes <= limit - before; before = used.get()) {
            if (used.compareAndSet(before, before + bytes)) {
                return true;
            }
        }
        return false;
    }
}
