package dev.gyre.operators.internal.join;

/** The least and the most by which the time of a row's partner can follow the row's own. */
public record TimeGap(long leastMicros, long mostMicros) {
    public static final TimeGap ANY = new TimeGap(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final long NARROWEST_BUCKET_MICROS = 1_000;

    /** The same gap, as the partner sees it. */
    public TimeGap reverse() {
        return equals(ANY) ? ANY : new TimeGap(-mostMicros, -leastMicros);
    }

    /** The width of buckets such that a row's partners lie in at most two. */
    public long bucketMicros() {
        return equals(ANY) ? WaitingRows.ONE_BUCKET : Math.max(NARROWEST_BUCKET_MICROS, mostMicros - leastMicros);
    }
}
