package dev.gyre.operators.internal.stateful;

/**
 * Where the row that an operator is emitting stands among all that one watermark or end of a batch releases: by a time,
 * and then by when its state was created. An operator that is split by key sets it before each such row, and emits in
 * that order, so that the rows of its copies can be merged into what a single one would give.
 */
public final class ReleaseOrder {
    private long time;
    private long tie;

    public void set(long newTime, long newTie) {
        time = newTime;
        tie = newTie;
    }

    public long time() {
        return time;
    }

    public long tie() {
        return tie;
    }
}
