package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.stateful.TimeColumn;

/** Which of a key's rows its frames can still reach. It follows the watermark. */
public final class Retention {
    private final long reachMicros;
    private final long spareRows;
    private final boolean countsAllRows;
    private long expiredUpTo = Long.MIN_VALUE;

    /**
     * Takes how far back the frames of a row at the watermark reach: so much time, and then so many rows.
     *
     * @param countsAllRows whether a frame starts with the first row, so that only summaries may replace rows
     */
    public Retention(long reachMicros, long reachRows, boolean countsAllRows) {
        this.reachMicros = reachMicros;
        this.spareRows = reachRows + (countsAllRows ? Cuts.LOOSE_ROWS : 0);
        this.countsAllRows = countsAllRows;
    }

    /** Keeps every row. */
    public static Retention all() {
        return new Retention(Long.MAX_VALUE, Long.MAX_VALUE / 2, true);
    }

    public void onWatermark(long eventTimeMicros) {
        expiredUpTo = TimeColumn.plus(eventTimeMicros, -reachMicros);
    }

    /** The rows at or before this time may go, but for the {@link #spareRows} newest of them. */
    long expiredUpTo() {
        return expiredUpTo;
    }

    long spareRows() {
        return spareRows;
    }

    boolean countsAllRows() {
        return countsAllRows;
    }
}
