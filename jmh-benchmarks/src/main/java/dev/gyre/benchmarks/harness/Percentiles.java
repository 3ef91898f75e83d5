package dev.gyre.benchmarks.harness;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Writes a histogram of nanoseconds as microseconds. */
public final class Percentiles {
    /** A curve has a point for each quarter of a nine: from the median to the 99.999th percentile. */
    public static final int POINTS = 20;

    private Percentiles() {}

    /** The share of values that lie above a point of the curve. */
    public static double tail(int point) {
        return point == 0 ? 0.5 : Math.pow(10, -(point + 1) / 4.0);
    }

    public static String summary(Histogram nanos) {
        return String.format(
                Locale.ROOT,
                "us: p50=%.2f p99=%.1f p99.9=%.1f p99.99=%.1f max=%.1f",
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getValueAtPercentile(99.9) / 1e3,
                nanos.getValueAtPercentile(99.99) / 1e3,
                nanos.getMaxValue() / 1e3);
    }

    static String curve(Histogram nanos) {
        return IntStream.range(0, POINTS)
                .mapToObj(point ->
                        String.format(Locale.ROOT, "%.2f", nanos.getValueAtPercentile(100 - 100 * tail(point)) / 1e3))
                .collect(Collectors.joining(","));
    }
}
