package dev.gyre.engine.internal.runtime.stage;

import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;

/** The sampled times from a row's send until the stage is done with it, in nanoseconds. The stage never waits here. */
public final class Latencies {
    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final int DIGITS = 2;

    private final SingleWriterRecorder recorder = new SingleWriterRecorder(LONGEST_NANOS, DIGITS);
    private final Histogram sinceStart = new Histogram(LONGEST_NANOS, DIGITS);
    private final Histogram sinceTaken = new Histogram(LONGEST_NANOS, DIGITS);
    private Histogram interval = recorder.getIntervalHistogram();

    void record(long nanos) {
        recorder.recordValue(Math.max(0, Math.min(nanos, LONGEST_NANOS)));
    }

    public synchronized Histogram sinceStart() {
        collect();
        return sinceStart.copy();
    }

    /** Shows the samples since the last call. */
    public synchronized <T> T takeRecent(Function<Histogram, T> reader) {
        collect();
        T result = reader.apply(sinceTaken);
        sinceTaken.reset();
        return result;
    }

    private void collect() {
        interval = recorder.getIntervalHistogram(interval);
        sinceStart.add(interval);
        sinceTaken.add(interval);
    }
}
