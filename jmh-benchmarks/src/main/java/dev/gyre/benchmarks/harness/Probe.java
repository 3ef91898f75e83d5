package dev.gyre.benchmarks.harness;

import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.Histogram;

/** The sink: row count, order-independent checksum and latency. One writer at a time. */
public final class Probe {
    public static final Probe SINK = new Probe();

    // Slots in the middle of an array, so that they share no cache line with the sender.
    private static final int COUNT = 16;
    private static final int CHECKSUM = 17;
    private static final int PROGRESS = 18;
    private final AtomicLongArray slots = new AtomicLongArray(35);

    final Histogram latency = new Histogram(120_000_000_000L, 3);
    volatile long firstOutputMillis;
    private volatile long firstTimedId = Long.MAX_VALUE;
    private long originNanos;
    private long periodNanos;

    /** An output of S or F. */
    public void row(long id, double value) {
        if (id >= firstTimedId) {
            latency.recordValue(System.nanoTime() - (originNanos + id * periodNanos));
        }
        add(id, id * 31 + Double.doubleToRawLongBits(value));
    }

    /** An output of W. */
    public void window(long end, long card, long count, double sum) {
        add(end - Workload.EPOCH, (end * Workload.CARDS + card) * 31 + count + Double.doubleToRawLongBits(sum));
    }

    private void add(long progress, long bits) {
        long count = slots.getPlain(COUNT);
        if (count == 0) {
            firstOutputMillis = System.currentTimeMillis();
        }
        slots.setPlain(CHECKSUM, slots.getPlain(CHECKSUM) + Workload.mix(bits));
        slots.setPlain(PROGRESS, Math.max(progress, slots.getPlain(PROGRESS)));
        slots.setRelease(COUNT, count + 1);
    }

    /** Record {@code id} is due at {@code origin + id * period}; time those from {@code firstId}. */
    void time(long firstId, long origin, long period) {
        originNanos = origin;
        periodNanos = period;
        firstTimedId = firstId;
    }

    long count() {
        return slots.get(COUNT);
    }

    long checksum() {
        return slots.get(CHECKSUM);
    }

    /** The highest input id that an output accounts for. */
    long progress() {
        return slots.get(PROGRESS);
    }
}
