package dev.gyre.benchmarks.runtime;

import dev.gyre.benchmarks.harness.Percentiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** Times the first calls of the fraud query in a new JVM, a millisecond apart. The arguments are {@code warmUp} and {@code execution}. */
public final class FirstCalls {
    private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private FirstCalls() {}

    public static void main(String[] args) throws IOException {
        try (Payments payments =
                new Payments(Scenario.FRAUD, "BIGINT", Map.of("warmUp", args[0], "execution", args[1]))) {
            long[] nanos = new long[2000];
            for (int call = 0; call < nanos.length; call++) {
                long start = System.nanoTime();
                payments.next().call(RunningQuery.CALL_TIMEOUT).row().getBoolean(1);
                nanos[call] = System.nanoTime() - start;
                while (System.nanoTime() - start < GAP_NANOS) {
                    Thread.onSpinWait();
                }
            }
            System.out.printf(Locale.ROOT, "warmUp=%s %s: first call %.1f us%n", args[0], args[1], nanos[0] / 1e3);
            print(nanos, 1, 100);
            print(nanos, 100, nanos.length);
        }
    }

    private static void print(long[] nanos, int from, int to) {
        Histogram calls = new Histogram(3);
        Arrays.stream(nanos, from, to).forEach(calls::recordValue);
        System.out.printf("  calls %d to %d, %s%n", from + 1, to, Percentiles.summary(calls));
    }
}
