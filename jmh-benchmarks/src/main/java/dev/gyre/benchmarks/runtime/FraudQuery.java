package dev.gyre.benchmarks.runtime;

import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.agrona.IoUtil;

/** The fraud query of the README, running, with a steady supply of payments. */
final class FraudQuery implements AutoCloseable {
    private static final int CARDS = 100_000;
    private static final long START_MICROS = 1_000_000_000_000_000L;
    private static final long GAP_MICROS = 1_000;

    private final Gyre gyre = Gyre.create();
    private final Path checkpoint;
    private final Sender sender;
    private final SplittableRandom random = new SplittableRandom(1);
    private long id;

    FraudQuery(String execution, String durability, Consumer<Row> sink) throws IOException {
        checkpoint = Files.createTempDirectory("gyre-benchmark");
        gyre.sql("SELECT id AS card, 20D + id % 60 AS usual FROM range(" + CARDS + ")")
                .createOrReplaceTempView("profiles");
        Input payments = gyre.input("payments", "id BIGINT, card BIGINT, amount DOUBLE, ts TIMESTAMP");
        gyre.sql("""
                SELECT id, amount > 5 * usual OR (count(*) OVER recent > 5 AND sum(amount) OVER recent > 1000) AS suspicious
                FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS LEFT JOIN profiles USING (card)
                WINDOW recent AS (PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 10 MINUTES PRECEDING AND CURRENT ROW)""")
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("checkpointLocation", checkpoint.toString())
                .option("execution", execution)
                .option("durability", durability)
                .option("waitStrategy", "spin")
                .foreach(sink)
                .start();
        sender = payments.sender();
    }

    /** The sender, with the next payment set. */
    Sender nextPayment() {
        id++;
        return sender.setLong(0, id)
                .setLong(1, random.nextInt(CARDS))
                .setDouble(2, random.nextInt(100, 20_000) / 100.0)
                .setEpochMicros(3, START_MICROS + id * GAP_MICROS);
    }

    Path checkpoint() {
        return checkpoint;
    }

    @Override
    public void close() {
        gyre.close();
        IoUtil.delete(checkpoint.toFile(), false);
    }
}
