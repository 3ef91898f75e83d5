package dev.gyre.io.kafka.internal;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of queries on Kafka have in common. */
@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class KafkaScenario {
    final TestCluster cluster;
    final Gyre gyre = Gyre.create();
    final List<String> seen = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    KafkaScenario(TestCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void closeGyre() {
        gyre.close();
    }

    /** The brokers' address, and then these keys and values by turns. */
    Map<String, String> options(String... pairs) {
        Map<String, String> options =
                new HashMap<>(Map.of("kafka.bootstrap.servers", cluster.servers(), "kafka.retry.backoff.ms", "10"));
        for (int i = 0; i < pairs.length; i += 2) {
            options.put(pairs[i], pairs[i + 1]);
        }
        return options;
    }

    DataFrame stream(String... options) {
        return gyre.readStream().format("kafka").options(options(options)).load();
    }

    DataFrame batch(String... options) {
        return gyre.read().format("kafka").options(options(options)).load();
    }

    static List<String> values(DataFrame records) {
        return records.selectExpr("CAST(value AS STRING)").collectAsList().stream()
                .map(row -> row.getString(0))
                .toList();
    }

    DataStreamWriter checkpointed(DataFrame rows, boolean continuous) {
        return rows.writeStream()
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .trigger(
                        continuous
                                ? Trigger.continuous("100 milliseconds")
                                : Trigger.processingTime("10 milliseconds"));
    }

    /** Starts a query that adds each value to {@link #seen}. */
    StreamingQuery watch(DataFrame records, boolean continuous) {
        return checkpointed(records.selectExpr("CAST(value AS STRING)"), continuous)
                .foreach(row -> seen.add(row.getString(0)))
                .start();
    }

    static void finish(StreamingQuery query) {
        query.processAllAvailable();
        query.stop();
    }

    static String[] numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toArray(String[]::new);
    }
}
