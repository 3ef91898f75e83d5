package dev.gyre.samples;

import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Scores payments as an authorization service would: each goes in, and its verdict comes back from the same call. */
public final class FraudDemo {
    static final String RULE = """
            SELECT id, card, usual,
                   count(*) OVER recent AS purchases,
                   sum(amount) OVER recent AS total,
                   count(*) OVER recent > 5 AND sum(amount) OVER recent > 1000 AS suspicious
            FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS LEFT JOIN profiles USING (card)
            WINDOW recent AS (
              PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 10 MINUTES PRECEDING AND CURRENT ROW)""";

    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int WARM_UP_PAYMENTS = 500_000;
    private static final int TIMED_PAYMENTS = 1_500_000;
    private static final int ALERTS_SHOWN = 5;

    private final Payments payments = new Payments(42);
    private final Sender sender;
    private final PrintStream out;
    private long alerts;

    private FraudDemo(Sender sender, PrintStream out) {
        this.sender = sender;
        this.out = out;
    }

    public static void main(String[] args) throws IOException {
        if (args.length > 0) {
            throw Arguments.refusal("This sample takes no arguments.");
        }
        try (TemporaryFolder checkpoint = TemporaryFolder.create()) {
            run(checkpoint.path(), WARM_UP_PAYMENTS, TIMED_PAYMENTS, System.out);
        }
    }

    static void run(Path checkpoint, int warmUp, int timed, PrintStream out) {
        try (Gyre gyre = Gyre.create()) {
            Input input = declareTables(gyre);
            gyre.sql(RULE)
                    .writeStream()
                    .trigger(Trigger.continuous("1 second"))
                    .option("checkpointLocation", checkpoint.toString())
                    .option("execution", "inline")
                    .start();

            out.println("Rule: more than 5 purchases and over 1,000 within 10 minutes. The first alerts:");
            FraudDemo demo = new FraudDemo(input.sender(), out);
            demo.score(warmUp);
            long start = System.nanoTime();
            Histogram nanos = demo.score(timed);
            demo.report(nanos, System.nanoTime() - start);
        }
    }

    /** Gives the input of payments. */
    static Input declareTables(Gyre gyre) {
        gyre.sql("SELECT id AS card, 20D + id % 60 AS usual FROM range(" + Payments.CARDS + ")")
                .createOrReplaceTempView("profiles");
        return gyre.input("payments", "id BIGINT, card BIGINT, amount DOUBLE, ts TIMESTAMP");
    }

    /** Gives the time that each call took. */
    private Histogram score(int count) {
        Histogram nanos = new Histogram(TIMEOUT.toNanos() * 2, 3);
        for (int i = 0; i < count; i++) {
            payments.next();
            long start = System.nanoTime();
            Row verdict = sender.setLong(0, payments.id())
                    .setLong(1, payments.card())
                    .setDouble(2, payments.amount())
                    .setEpochMillis(3, payments.timeMillis())
                    .call(TIMEOUT)
                    .row();
            nanos.recordValue(Math.min(System.nanoTime() - start, TIMEOUT.toNanos()));
            if (verdict.getBoolean(5) && alerts++ < ALERTS_SHOWN) {
                print(verdict);
            }
        }
        return nanos;
    }

    private void print(Row alert) {
        out.printf(
                Locale.ROOT,
                "  ALERT payment %d: card %d made %d purchases for %,.2f; it usually spends %.2f%n",
                alert.getLong("id"),
                alert.getLong("card"),
                alert.getLong("purchases"),
                alert.getDouble("total"),
                alert.getDouble("usual"));
    }

    private void report(Histogram nanos, long elapsedNanos) {
        out.printf(
                Locale.ROOT,
                "%,d payments, %,d planted bursts, %,d alerts%n",
                payments.id(),
                payments.bursts(),
                alerts);
        out.printf(
                Locale.ROOT,
                "throughput: %,.0f payments a second, with a checkpoint every second%n",
                nanos.getTotalCount() * 1e9 / elapsedNanos);
        out.printf(
                Locale.ROOT,
                "latency: p50 %.2f us, p99 %.2f us, p99.9 %.2f us%n",
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getValueAtPercentile(99.9) / 1e3);
    }
}
