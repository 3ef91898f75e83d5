package dev.gyre.benchmarks.runtime;

import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.benchmarks.harness.Percentiles;
import java.io.IOException;
import java.util.Map;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/**
 * Times every row of an inline query while its state grows to 10 million keys, with a checkpoint every second. At each size it
 * also times the same number of updates, so that their longest pauses can be compared.
 */
public final class Pauses {
    private static final long[] KEYS = {100_000, 1_000_000, 10_000_000};
    private static final int TIMED_ROWS = 2_000_000;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Sender sender;
    private long keys;
    private long rows;

    private Pauses(Sender sender) {
        this.sender = sender;
    }

    public static void main(String[] args) throws IOException {
        try (RunningQuery running = new RunningQuery()) {
            Input payments = running.gyre().input("payments", "card BIGINT, amount DOUBLE, ts TIMESTAMP");
            running.start(
                    running.gyre().sql("""
                    SELECT sum(amount) OVER (PARTITION BY card ORDER BY ts ROWS 1 PRECEDING)
                    FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS"""),
                    Map.of("execution", "inline", "stateTtl", "30 days", "warmUp", "2 seconds"));
            new Pauses(payments.sender()).run();
        }
    }

    private void run() {
        for (long target : KEYS) {
            Histogram growing = new Histogram(3);
            while (keys < target) {
                growing.recordValue(send(keys++));
            }
            Histogram steady = new Histogram(3);
            for (int row = 0; row < TIMED_ROWS; row++) {
                steady.recordValue(send(random.nextLong(keys)));
            }
            System.out.printf("growing to %d keys, %s%n", target, Percentiles.summary(growing));
            System.out.printf("updating %d keys, %s%n", target, Percentiles.summary(steady));
        }
    }

    private long send(long card) {
        long start = System.nanoTime();
        sender.setLong(0, card)
                .setDouble(1, 1)
                .setEpochMicros(2, Payments.START_MICROS + 1000 * rows++)
                .send();
        return System.nanoTime() - start;
    }
}
