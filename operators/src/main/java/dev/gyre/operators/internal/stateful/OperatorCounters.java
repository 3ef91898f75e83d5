package dev.gyre.operators.internal.stateful;

import java.util.concurrent.atomic.AtomicLong;

/** What one operator reports as progress. The copies of a split operator share it, and any thread reads. */
public final class OperatorCounters {
    private final AtomicLong stateRows = new AtomicLong();
    private final AtomicLong stateBytes = new AtomicLong();
    private final AtomicLong lateRows = new AtomicLong();
    private final AtomicLong droppedLateRows = new AtomicLong();

    public void setState(long rows, long bytes) {
        stateRows.lazySet(rows);
        stateBytes.lazySet(bytes);
    }

    void countLate() {
        lateRows.incrementAndGet();
    }

    void countDroppedLate() {
        droppedLateRows.incrementAndGet();
    }

    public long stateRows() {
        return stateRows.get();
    }

    public long stateBytes() {
        return stateBytes.get();
    }

    /** The rows that came behind the watermark, whether dropped or not. */
    public long lateRows() {
        return lateRows.get();
    }

    public long droppedLateRows() {
        return droppedLateRows.get();
    }
}
