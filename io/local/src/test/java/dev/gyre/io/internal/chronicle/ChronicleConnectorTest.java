package dev.gyre.io.internal.chronicle;

import static dev.gyre.io.internal.Fixtures.PAYMENTS;
import static dev.gyre.io.internal.Fixtures.context;
import static dev.gyre.io.internal.Fixtures.payment;
import static dev.gyre.io.internal.Fixtures.payments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.ArrayType;
import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.journal.Chronicles;
import dev.gyre.connector.Connector;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.connector.testkit.SinkContract;
import dev.gyre.connector.testkit.SourceContract;
import dev.gyre.io.internal.Fixtures;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChronicleConnectorTest {
    private static final int PAGE_BYTES = 4096;

    private final Connector chronicle = new ChronicleConnector();

    @TempDir
    Path folder;

    private record At(long generation, long position, long index) implements OutputNumber {}

    @BeforeAll
    static void configureChronicle() {
        Chronicles.require("This test");
    }

    @Test
    void theSinkKeepsItsContract() throws Exception {
        SinkContract.verify(
                () -> Fixtures.destination(chronicle, Files.createTempDirectory(folder, "queue")), Fixtures::payment);
    }

    @Test
    void theSourceKeepsItsContract() throws Exception {
        SourceContract.verify(Fixtures.feed(chronicle, folder, "maxRecordsPerTrigger", "2"), Fixtures::payment);
    }

    @Test
    void everyTypeComesBackExactly() throws IOException {
        StructType schema = StructType.fromDDL("""
                b BOOLEAN, t TINYINT, l BIGINT, f FLOAT, d DOUBLE, wide DECIMAL(38,10), s STRING, empty STRING, bin BINARY, dt DATE,
                ts TIMESTAMP, span INTERVAL DAY TO SECOND, items ARRAY<STRUCT<sku: STRING, tags: ARRAY<INT>>>, m MAP<INT, STRING>""");
        StructType item = (StructType) ((ArrayType) schema.field(12).dataType()).elementType();
        Row first = new RowBuilder(item)
                .setString(0, "p1")
                .set(1, Arrays.asList(1, null))
                .build();
        Row second = new RowBuilder(item).setNull(0).set(1, List.of()).build();
        List<Object> values = List.of(
                true,
                (byte) -128,
                Long.MIN_VALUE,
                1.1f,
                -0.0,
                new BigDecimal("-12345678901234567890.0123456789"),
                "Grüße 😀".repeat(20),
                "",
                new byte[] {0, -1},
                LocalDate.of(2024, 2, 29),
                Instant.parse("1969-12-31T23:59:58.123456Z"),
                Duration.ofNanos(-1000),
                Arrays.asList(first, null, second),
                Map.of(7, "seven"));
        RowBuilder full = new RowBuilder(schema);
        RowBuilder nulls = new RowBuilder(schema);
        IntStream.range(0, values.size()).forEach(i -> full.set(i, values.get(i)));
        IntStream.range(0, values.size()).forEach(nulls::setNull);
        List<Row> rows = List.of(full.build(), nulls.build());

        Fixtures.write(chronicle, folder, rows);

        assertThat(Fixtures.read(chronicle, folder, schema.toDDL())).isEqualTo(rows);
    }

    @Test
    void anotherProgramReadsTheFieldsByName() throws IOException {
        Fixtures.write(chronicle, folder, payments(6, 7));

        try (ChronicleQueue queue = Chronicles.builder(folder).build();
                ExcerptTailer tailer = queue.createTailer()) {
            List<Object> fields = new ArrayList<>();
            tailer.readDocument(wire -> Collections.addAll(
                    fields,
                    wire.read("id").int64(),
                    wire.read("note").text(),
                    wire.read("amount").float64()));

            assertThat(fields).containsExactly(6L, "plain", 1.5);
        }
    }

    @Test
    void readsWhatAnotherProgramWroteAndRefusesWhatDoesNotFit() throws IOException {
        StructType schema = StructType.fromDDL("id INT, amount DOUBLE, ts TIMESTAMP");
        try (Source source = chronicle.source(schema, context(folder, true, "timestampUnit", "milliseconds"))) {
            source.open();
            assertThat(source.discover()).isEmpty();
            try (ChronicleQueue queue = Chronicles.builder(folder).build();
                    ExcerptAppender appender = queue.createAppender()) {
                appender.writeDocument(wire -> wire.write("ts")
                        .int64(1_700_000_000_000L)
                        .write("other")
                        .text("x")
                        .write("amount")
                        .float64(12.34)
                        .write("id")
                        .int32(1));
                appender.writeDocument(wire -> wire.write("id").float64(1.5));
                appender.writeDocument(wire -> wire.write("id").int64(1L << 40));
                appender.writeText("just text");
                appender.writeDocument(
                        wire -> wire.write("id").text("5").write("amount").float64(3));
            }

            assertThat(Fixtures.drain(source))
                    .map(seen -> seen.replaceAll(" at .*", ""))
                    .containsExactly(
                            "{'id':1,'amount':12.34,'ts':'2023-11-14T22:13:20.000Z'}",
                            "MALFORMED_RECORD_IN_PARSING",
                            "MALFORMED_RECORD_IN_PARSING",
                            "MALFORMED_RECORD_IN_PARSING",
                            "{'id':5,'amount':3.0}");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 7, 20})
    void aPageLostInAPowerCutCostsNoRowAndRepeatsNone(int pagesAfterTheSync) throws IOException {
        byte[] staged;
        try (Sink sink = sink()) {
            sink.open(new SinkContext("id", "sink", 0, new byte[0]));
            write(sink, HeldOutput.NOTHING, 0, 100);
            staged = sink.stage(1);
            write(sink, HeldOutput.NOTHING, 100, 1500);
        }
        long synced = SyncPoint.of(staged).offset();
        long from = Math.max(synced, (synced / PAGE_BYTES + pagesAfterTheSync) * PAGE_BYTES);
        try (FileChannel file = FileChannel.open(QueueRepair.files(folder).get(0), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(PAGE_BYTES - (int) (from % PAGE_BYTES)), from);
        }

        try (Sink sink = sink()) {
            HeldOutput held = sink.open(new SinkContext("id", "sink", 1, staged));
            assertThat(held.contains(new At(1, 1499, 0))).isFalse();
            write(sink, held, 100, 1500);
        }

        assertThat(Fixtures.read(chronicle, folder, PAYMENTS.toDDL())).isEqualTo(payments(0, 1500));
        assertThat(QueueRepair.files(folder)).hasSize(2);
    }

    @Test
    void theLockOfADeadWriterWithTheSameProcessIdIsTakenOver() throws IOException {
        Fixtures.write(chronicle, folder, payments(0, 1));
        try (SingleChronicleQueue queue = Chronicles.builder(folder).build()) {
            queue.tableStorePut("chronicle.write.lock", ProcessHandle.current().pid());
        }

        Fixtures.write(chronicle, folder, payments(1, 2));

        assertThat(Fixtures.read(chronicle, folder, PAYMENTS.toDDL())).isEqualTo(payments(0, 2));
    }

    @Test
    void aSecondWriterIsRefused() throws IOException {
        try (Sink first = sink();
                Sink second = sink()) {
            first.open(new SinkContext("one", "sink", 0, new byte[0]));

            assertThatThrownBy(() -> second.open(new SinkContext("two", "sink", 0, new byte[0])))
                    .hasMessageContaining("QUEUE_IN_USE");
        }
    }

    @Test
    void aSplitWhoseFileIsGoneIsAnError() throws IOException {
        Fixtures.write(chronicle, folder, payments(0, 2));
        List<Split> splits;
        try (Source source = chronicle.source(PAYMENTS, context(folder, true))) {
            splits = source.discover();
        }
        Fixtures.write(chronicle, folder, payments(2, 4));
        Files.delete(QueueRepair.files(folder).get(0));

        try (Source source = chronicle.source(PAYMENTS, context(folder, true))) {
            splits.forEach(source::skip);

            assertThatThrownBy(() -> Connectors.read(source, splits)).hasMessageContaining("QUEUE_DATA_LOSS");
            assertThat(Connectors.read(source, source.discover())).isEqualTo(payments(2, 4));
        }
    }

    private Sink sink() {
        return chronicle.sink(PAYMENTS, OutputMode.APPEND, context(folder, true));
    }

    private static void write(Sink sink, HeldOutput held, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            if (!held.contains(new At(1, i, 0))) {
                sink.write(payment(i), new At(1, i, 0));
            }
        }
    }
}
