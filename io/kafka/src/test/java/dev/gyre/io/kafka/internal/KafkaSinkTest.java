package dev.gyre.io.kafka.internal;

import static dev.gyre.io.kafka.internal.TestCluster.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Input;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.engine.internal.runtime.Query;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSinkTest extends KafkaScenario {
    private static final StructType TEXT = StructType.fromDDL("value STRING");

    KafkaSinkTest(TestCluster cluster) {
        super(cluster);
    }

    private record Numbered(long generation, long position, long index) implements OutputNumber {}

    private Sink sink(String... options) {
        return new KafkaConnector().sink(TEXT, OutputMode.APPEND, Connectors.context(options(options), true));
    }

    private static Row text(String value) {
        return new RowBuilder(TEXT).setString(0, value).build().copy();
    }

    private DataStreamWriter toKafka(DataFrame rows, String... options) {
        return checkpointed(rows, true)
                .format("kafka")
                .options(options(options))
                .trigger(Trigger.continuous("1 hour"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void writesSparksColumns(String transactions) {
        String topic = cluster.newTopic(3);

        gyre.sql("""
                SELECT '%s' AS topic, 2 AS partition, X'6B' AS key, CAST(NULL AS STRING) AS value, 'ignored' AS other,
                  array(named_struct('key', 'h', 'value', X'01'), named_struct('key', 'gyre.number', 'value', X'02')) AS headers""".formatted(topic))
                .write()
                .format("kafka")
                .options(options("transactions", transactions))
                .save();

        assertThat(cluster.records(topic)).singleElement().satisfies(record -> {
            assertThat(Arrays.asList(record.partition(), record.key(), record.value()))
                    .containsExactly(2, "k", null);
            assertThat(record.headers()).extracting(Header::key).containsExactly("h", "gyre.number");
            assertThat(new String(record.headers().lastHeader("gyre.number").value(), UTF_8))
                    .endsWith("/batch/1/0/0");
        });
    }

    @Test
    void aRecoveryFindsExactlyItsOwnNumbersUntilTheReplayIsOver() throws IOException {
        String topic = cluster.newTopic(3);
        byte[] first;
        try (Sink sink = sink("topic", topic)) {
            sink.open(new SinkContext("id", "sink", 0, new byte[0]));
            first = sink.stage(1);
            sink.publish(1, first);
            sink.write(text("a"), new Numbered(1, 5, 0));
            sink.write(text("c"), new Numbered(1, 7, 0));
        }
        cluster.send(List.of(new ProducerRecord<>(
                topic,
                null,
                (String) null,
                "b",
                List.of(new RecordHeader("gyre.number", "other/sink/1/6/0".getBytes(UTF_8))))));
        byte[] duringReplay;
        try (Sink sink = sink("topic", topic)) {
            sink.open(new SinkContext("id", "sink", 1, first));
            duringReplay = sink.stage(2);
        }

        byte[] afterReplay;
        try (Sink sink = sink("topic", topic)) {
            HeldOutput held = sink.open(new SinkContext("id", "sink", 2, duringReplay));
            assertThat(LongStream.range(4, 9).filter(position -> held.contains(new Numbered(1, position, 0))))
                    .containsExactly(5L, 7L);
            held.release();
            afterReplay = sink.stage(3);
        }
        try (Sink sink = sink("topic", topic)) {
            assertThat(sink.open(new SinkContext("id", "sink", 3, afterReplay)).contains(new Numbered(1, 5, 0)))
                    .isFalse();
        }
    }

    @Test
    void aCommittedEpochIsPublishedOnceWhereverTheCrashFalls() throws Exception {
        String topic = cluster.newTopic(2, Map.of());
        byte[] staged;
        try (Sink sink = sink("topic", topic, "transactions", "true")) {
            sink.open(new SinkContext(topic, "sink", 0, new byte[0]));
            sink.write(text("a"), new Numbered(1, 0, 0));
            staged = sink.stage(1);
        }
        assertThat(cluster.values(topic)).isEmpty();

        // The second start has turned transactions off, and by the third the group has expired.
        for (String transactions : List.of("true", "false", "true")) {
            try (Sink sink = sink("topic", topic, "transactions", transactions)) {
                sink.open(new SinkContext(topic, "sink", 1, staged));
                sink.publish(1, staged);
                assertThat(sink.publishedEpoch()).isEqualTo(1);
            }
            assertThat(cluster.values(topic)).containsExactly("a");
            if (transactions.equals("false")) {
                cluster.kafka
                        .admin()
                        .deleteConsumerGroups(List.of("gyre-" + topic + "-sink"))
                        .all()
                        .get();
            }
        }
    }

    @Test
    void topicsThatRowsNameAreWrittenOnceAcrossACrash() throws Exception {
        String topic = cluster.newTopic(2);
        Input rows = gyre.input("rows", "topic STRING, value STRING");
        StreamingQuery query = toKafka(gyre.table("rows")).start();
        rows.sender().setString(0, topic).setString(1, "a").send();
        await("the row", () -> !cluster.values(topic).isEmpty());
        ((Query) query).abandon();

        finish(toKafka(gyre.table("rows")).start());

        assertThat(cluster.values(topic)).containsExactly("a");
    }

    @Test
    void aRefusedSendStopsAnIdleQueryAndItsHoleIsFilledLater() throws Exception {
        String topic = cluster.newTopic(1, Map.of("max.message.bytes", "1000"));
        String large = "x".repeat(20_000);
        Input rows = gyre.input("rows", "value STRING");
        StreamingQuery query = toKafka(gyre.table("rows"), "topic", topic).start();
        rows.sender()
                .setString(0, "a")
                .add()
                .setString(0, large)
                .add()
                .setString(0, "b")
                .add()
                .sendBatch();

        assertThatThrownBy(query::awaitTermination)
                .hasMessageContainingAll("KAFKA_SEND_REFUSED", "RecordTooLargeException");
        finish(toKafka(gyre.table("rows"), "topic", topic, "kafka.compression.type", "gzip")
                .start());

        assertThat(cluster.values(topic)).containsExactlyInAnyOrder("a", large, "b");
    }

    @Test
    void whatCouldNeverBeWrittenIsRefusedBeforeItIsSent() {
        String topic = cluster.newTopic(1, Map.of("cleanup.policy", "compact", "max.message.bytes", "1000"));
        gyre.input("rows", "key STRING, value STRING");
        BiConsumer<String, String> write = (select, transactions) -> gyre.sql(select)
                .write()
                .format("kafka")
                .options(options("topic", topic, "transactions", transactions))
                .save();

        assertThatThrownBy(() -> toKafka(gyre.table("rows"), "topic", topic).start())
                .hasMessageContaining("Set the option transactions to true");
        assertThatThrownBy(() -> write.accept("SELECT 'v' AS value", "true"))
                .hasMessageContaining("every row needs a key");
        assertThatThrownBy(() -> write.accept("SELECT 'k' AS key, repeat('v', 1000) AS value", "true"))
                .hasMessageContaining("over the limit of 1000");
        assertThatThrownBy(() -> write.accept("SELECT 'k' AS key, 'v' AS value, 1 AS partition", "false"))
                .hasMessageContaining("KAFKA_PARTITION_NOT_FOUND");
        assertThat(cluster.values(topic)).isEmpty();
    }
}
