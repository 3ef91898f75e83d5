package dev.gyre.io.kafka.internal;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Copies a topic to a topic, to another with transactions, and perhaps to a Delta table, until it is killed. */
final class KilledJob {
    private KilledJob() {}

    /** Takes the folder, the brokers, the three topics, the trigger, and whether there is a table. */
    public static void main(String[] arguments) {
        try (Gyre gyre = Gyre.create()) {
            StreamingQuery query = start(gyre, List.of(arguments));
            System.out.println("live");
            query.awaitTermination();
        }
    }

    static StreamingQuery start(Gyre gyre, List<String> arguments) {
        Path folder = Path.of(arguments.get(0));
        Map<String, String> brokers = Map.of("kafka.bootstrap.servers", arguments.get(1));
        DataFrame rows = gyre.readStream()
                .format("kafka")
                .options(brokers)
                .option("subscribe", arguments.get(2))
                .option("startingOffsets", "earliest")
                .load()
                .selectExpr("CAST(value AS STRING) AS value");
        DataStreamWriter writer = rows.writeStream()
                .format("kafka")
                .options(brokers)
                .option("topic", arguments.get(3))
                .option("kafka.batch.size", "512")
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .trigger(
                        arguments.get(5).equals("batches")
                                ? Trigger.processingTime("50 milliseconds")
                                : Trigger.continuous(arguments.get(5)))
                .alsoTo(rows.writeStream()
                        .format("kafka")
                        .options(brokers)
                        .option("topic", arguments.get(4))
                        .option("transactions", "true"));
        if (Boolean.parseBoolean(arguments.get(6))) {
            writer = writer.alsoTo(rows.writeStream()
                    .format("delta")
                    .option("path", folder.resolve("table").toString()));
        }
        return writer.start();
    }
}
