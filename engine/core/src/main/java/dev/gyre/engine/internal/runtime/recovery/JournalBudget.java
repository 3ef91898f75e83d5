package dev.gyre.engine.internal.runtime.recovery;

import dev.gyre.engine.internal.runtime.ring.InputRing;
import dev.gyre.operators.internal.Limit;
import java.util.function.LongSupplier;

/**
 * Keeps the journal within its limit, or within its disk's free space if that is less. It holds the input of two epochs
 * and of the one under way, so each may have a third. An epoch is ended early at half of that, and senders are held back at all of it.
 */
public final class JournalBudget {
    private final long limitBytes;
    private final LongSupplier completedEpoch;
    private long freeBytes = Long.MAX_VALUE;
    private long writtenBytes;
    private long endedEpoch;
    private long bytesAtEnd;
    private long bytesAtCommit;
    private volatile boolean filling;

    public JournalBudget(long limitBytes, LongSupplier completedEpoch) {
        this.limitBytes = limitBytes;
        this.completedEpoch = completedEpoch;
    }

    /** Whether an epoch should end now. Any thread may ask. */
    public boolean filling() {
        return filling;
    }

    /** Counts a record, which ends the given epoch or with 0 none. */
    void count(int bytes, long epoch, long diskFreeBytes) {
        freeBytes = diskFreeBytes;
        writtenBytes += bytes;
        if (epoch != 0) {
            endedEpoch = epoch;
            bytesAtEnd = writtenBytes;
        }
    }

    /** Whether an epoch has been committed whose barrier the journal has yet to take. */
    boolean behind() {
        return filling && completedEpoch.getAsLong() > endedEpoch;
    }

    void enforce(InputRing ring) {
        if (completedEpoch.getAsLong() >= endedEpoch) {
            bytesAtCommit = bytesAtEnd;
        }
        long uncommitted = writtenBytes - bytesAtCommit;
        long roomBytes = Math.min(limitBytes, freeBytes);
        filling = uncommitted > roomBytes / 6;
        boolean full = uncommitted > roomBytes / 3;
        if (full != (ring.heldBecause() != null)) {
            ring.hold(full ? cause() : null);
        }
    }

    private String cause() {
        return freeBytes < limitBytes
                ? "the checkpoint's disk has only %d bytes free for the journal until an epoch is committed"
                        .formatted(freeBytes)
                : "the journal is near the limit of %d bytes (%s), since epochs are not committed fast enough"
                        .formatted(limitBytes, Limit.JOURNAL_BYTES.key());
    }
}
