package dev.gyre.benchmarks.contenders;

import dev.gyre.Gyre;
import dev.gyre.Trigger;
import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.Peer;
import dev.gyre.benchmarks.harness.Probe;
import dev.gyre.benchmarks.harness.Receiver;
import dev.gyre.benchmarks.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Gyre through its public API: plain SQL, a checkpoint every second. The variant is "gyre:ring" or "gyre:inline". */
public final class GyreContender implements Peer {
    private static final String STATELESS = """
      SELECT id, amount * 1.25D + category FROM txns WHERE amount > 10 AND category <> 7""";
    private static final String FRAUD = """
      SELECT id, 0.01D * (amount - usual) + 0.3D * count(*) OVER recent + 0.002D * sum(amount) OVER recent
                 + 0.05D * category + risk
      FROM txns WATERMARK ts DELAY OF INTERVAL 0 SECONDS JOIN profiles USING (card)
      WINDOW recent AS (
        PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 599999 MILLISECONDS PRECEDING AND CURRENT ROW)""";
    private static final String WINDOWS = """
      SELECT unix_millis(window.end), card, count(*), sum(amount)
      FROM txns WATERMARK ts DELAY OF INTERVAL 0 SECONDS
      GROUP BY window(ts, '1 minute'), card""";

    public static void main(String[] args) {
        Harness.run(new GyreContender(), args);
    }

    @Override
    public Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) throws Exception {
        Gyre gyre = Gyre.create();
        if (workload == Workload.F) {
            gyre.read()
                    .schema("card BIGINT, usual DOUBLE, risk DOUBLE")
                    .json(writeProfiles(scratch).toString())
                    .createOrReplaceTempView("profiles");
        }
        var txns = gyre.input("txns", "id BIGINT, card BIGINT, amount DOUBLE, category INT, ts TIMESTAMP");
        var writer = gyre.sql(workload == Workload.S ? STATELESS : workload == Workload.F ? FRAUD : WINDOWS)
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("checkpointLocation", scratch.resolve("checkpoint").toString())
                .option("execution", variant.endsWith(":inline") ? "inline" : "ring")
                .option("waitStrategy", System.getProperty("wait", "spin"))
                .option("durability", System.getProperty("durability", "process"))
                .option("parallelism", System.getProperty("parallelism", "1"));
        if (workload == Workload.W) {
            writer.foreach(row -> Probe.SINK.window(row.getLong(0), row.getLong(1), row.getLong(2), row.getDouble(3)))
                    .start();
        } else {
            writer.foreach(row -> Probe.SINK.row(row.getLong(0), row.getDouble(1)))
                    .start();
        }
        var sender = txns.sender();
        return (id, card, amount, category, time) -> sender.setLong(0, id)
                .setLong(1, card)
                .setDouble(2, amount)
                .setInt(3, category)
                .setEpochMillis(4, time)
                .send();
    }

    private static Path writeProfiles(Path scratch) throws IOException {
        return Files.write(
                scratch.resolve("profiles.json"),
                IntStream.range(0, Workload.CARDS)
                        .mapToObj(card -> "{\"card\":" + card + ",\"usual\":" + Workload.usualAmount(card)
                                + ",\"risk\":" + Workload.risk(card) + "}")
                        .toList());
    }
}
