package dev.gyre.query.runtime;

import static dev.gyre.query.runtime.Queries.continuous;
import static dev.gyre.query.runtime.Queries.eventually;
import static dev.gyre.query.runtime.Queries.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.ForeachWriter;
import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.StreamingQueryListener;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sinks that are user code, several sinks at once, and what a query reports. */
class SinksTest {
    private final Gyre gyre = Gyre.create();
    private final Sender sender = gyre.input("numbers", "n BIGINT").sender();
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        gyre.close();
    }

    @Test
    void aForeachWriterIsOpenedAndClosedForEachEpoch() {
        StreamingQuery query = continuous(gyre, "SELECT n FROM numbers", "ring")
                .foreach(new ForeachWriter() {
                    @Override
                    public boolean open(long partitionId, long epochId) {
                        seen.add("open " + epochId);
                        return epochId != 1;
                    }

                    @Override
                    public void process(Row row) {
                        seen.add(row.toString());
                    }

                    @Override
                    public void close(Throwable errorOrNull) {
                        seen.add("close " + errorOrNull);
                    }
                })
                .start();
        batch(query, 1, 2);
        batch(query, 3);
        assertThat(seen).containsExactly("open 0", "[1]", "[2]", "close null", "open 1", "close null");
    }

    @Test
    void batchIdsGoOnAfterARestart(@TempDir Path checkpoint) {
        DataStreamWriter writer = continuous(gyre, "SELECT n FROM numbers", "inline")
                .option("checkpointLocation", checkpoint.toString())
                .foreachBatch((rows, id) -> seen.add(id + " " + rows.collectAsList()));
        try (StreamingQuery first = writer.start()) {
            batch(first, 1, 2);
        }
        batch(writer.start(), 3);
        assertThat(seen).containsExactly("0 [[1], [2]]", "1 [[3]]");
    }

    @Test
    void aMemorySinkCanBeQueriedWhileItRuns() {
        StreamingQuery query = gyre.sql("SELECT n % 2 AS odd, count(*) AS c FROM numbers GROUP BY 1")
                .writeStream()
                .outputMode("complete")
                .format("memory")
                .queryName("counts")
                .start();
        batch(query, 1, 2);
        batch(query, 3);
        assertThat(gyre.sql("SELECT * FROM counts ORDER BY odd").collectAsList())
                .hasToString("[[0, 1], [1, 2]]");
    }

    @Test
    void severalSinksShareOneQueryAndOnlyTheFirstAnswers(@TempDir Path out) throws IOException {
        StreamingQuery query = continuous(gyre, "SELECT n * 10 FROM numbers", "ring")
                .alsoTo(gyre.sql("SELECT n FROM numbers WHERE n > 1")
                        .writeStream()
                        .format("json")
                        .option("path", out.toString()))
                .start();
        assertThat(sender.setLong(0, 2).call(Queries.PATIENCE).rows()).hasToString("[[20]]");
        assertThat(lines(out)).isEmpty();
        batch(query, 1);
        assertThat(lines(out)).containsExactly("{\"n\":2}");
        assertThat(query.explanation()).contains("exactly once, visible at the commit", "stage: takes rows");
    }

    @Test
    void aSlowSinkDelaysNoReplyAndLosesNoRow(@TempDir Path checkpoint) {
        CountDownLatch release = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        StreamingQuery query = gyre.sql("SELECT n, repeat('x', 1000) FROM numbers")
                .writeStream()
                .trigger(Trigger.continuous("10 milliseconds"))
                .option("checkpointLocation", checkpoint.toString())
                .foreachBatch((rows, id) -> {
                    seen.add("entered");
                    Queries.await(release);
                    rows.collectAsList().forEach(row -> sum.addAndGet(row.getLong(0)));
                })
                .start();
        sender.setLong(0, 0).send();
        eventually(() -> !seen.isEmpty());
        for (long n = 1; n <= 10_000; n++) {
            assertThat(sender.setLong(0, n).call(Queries.PATIENCE).hasRows()).isTrue();
        }
        release.countDown();
        query.processAllAvailable();
        assertThat(sum).hasValue(10_000L * 10_001 / 2);
    }

    @Test
    void aJournalNearItsLimitHoldsSendersBackAndSaysSo(@TempDir Path checkpoint) {
        CountDownLatch release = new CountDownLatch(1);
        try (Gyre small = Gyre.builder().config("gyre.maxJournalBytes", 3 << 20).create()) {
            Sender held = small.input("numbers", "n BIGINT").sender();
            StreamingQuery query = continuous(small, "SELECT n FROM numbers WHERE n = 0", "ring")
                    .option("checkpointLocation", checkpoint.toString())
                    .foreachBatch((rows, id) -> Queries.await(release))
                    .start();
            eventually(() -> {
                IntStream.range(0, 10_000).forEach(i -> held.setLong(0, 1).offer());
                return query.status().message().contains("gyre.maxJournalBytes");
            });
            assertThat(held.setLong(0, 1).offer()).isFalse();
            release.countDown();
            IntStream.range(0, 300_000).forEach(i -> held.setLong(0, 1).send());
            query.processAllAvailable();
        }
    }

    @Test
    void reportsProgressUnderSparksNames() {
        gyre.streams().addListener(new StreamingQueryListener() {
            @Override
            public void onQueryStarted(QueryStartedEvent event) {
                seen.add("started " + event.name());
            }

            @Override
            public void onQueryProgress(QueryProgressEvent event) {
                seen.add("batch " + event.progress().batchId());
            }

            @Override
            public void onQueryTerminated(QueryTerminatedEvent event) {
                seen.add("ended " + event.exception());
            }
        });
        String sql =
                "SELECT window(ts, '10 seconds'), count(*) FROM (SELECT timestamp_seconds(n) AS ts FROM numbers) WATERMARK ts DELAY OF INTERVAL 1 SECOND GROUP BY 1";
        StreamingQuery query =
                continuous(gyre, sql, "ring").queryName("a \"name\"").start();
        assertThat(gyre.streams().active()).containsExactly(query);
        batch(query, 5, 31, 2);
        JsonNode progress = JsonMapper.shared().readTree(query.lastProgress().json());
        assertThat(Stream.of(
                        "/name",
                        "/numInputRows",
                        "/eventTime/watermark",
                        "/stateOperators/0/numRowsDroppedByWatermark",
                        "/sources/0/description",
                        "/sink/numOutputRows",
                        "/watermarkHeldBy"))
                .map(field -> progress.at(field).asString())
                .containsExactly(
                        "a \"name\"", "3", "1970-01-01T00:00:30.000Z", "1", "input:numbers", "1", "input:numbers");
        assertThat(progress.at("/latencyMicros/p99").asDouble()).isPositive();
        assertThat(query.status().prettyJson()).contains("\"isDataAvailable\" : false");
        query.stop();
        assertThat(gyre.streams().awaitAnyTermination(Queries.PATIENCE)).isTrue();
        eventually(() -> seen.size() == 3);
        assertThat(seen).containsExactly("started a \"name\"", "batch 0", "ended Optional.empty");
    }

    private void batch(StreamingQuery query, long... values) {
        LongStream.of(values).forEach(n -> sender.setLong(0, n).send());
        query.processAllAvailable();
    }
}
