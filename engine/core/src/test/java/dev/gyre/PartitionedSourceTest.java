package dev.gyre;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a source that is kept in memory, to see what the runtime does with partitions and positions. */
class PartitionedSourceTest {
    private static final StructType SCHEMA = StructType.fromDDL("offset BIGINT, time TIMESTAMP");
    private static final long BAD = -1;

    private final Gyre gyre = Gyre.create();

    /** For each partition, the second of each offset's record. */
    private final Map<String, NavigableMap<Long, Long>> log =
            new TreeMap<>(Map.of("a", new TreeMap<>(), "b", new TreeMap<>()));

    private long failingOffset = Long.MAX_VALUE;

    @AfterEach
    void close() {
        gyre.close();
    }

    private void add(String partition, long... seconds) {
        NavigableMap<Long, Long> records = log.computeIfAbsent(partition, name -> new TreeMap<>());
        LongStream.of(seconds).forEach(second -> records.put((long) records.size(), second));
    }

    private DataFrame records() {
        Connector connector = new Connector() {
            @Override
            public String format() {
                return "log";
            }

            @Override
            public Source source(StructType schema, ConnectorContext context) {
                return new LogSource();
            }
        };
        gyre.session()
                .catalog()
                .register(
                        "log",
                        ConnectorRelation.of(connector, SCHEMA, gyre.session().context(Options.NONE, true)));
        return gyre.table("log");
    }

    private DataStreamWriter watermarked(Trigger trigger) {
        return records()
                .withWatermark("time", "0 seconds")
                .dropDuplicates("time")
                .writeStream()
                .trigger(trigger)
                .option("idleTimeout", "1 minute");
    }

    private static long watermarkSeconds(TestDriver driver) {
        return Instant.parse(driver.processAllAvailable()
                        .query()
                        .lastProgress()
                        .eventTime()
                        .get("watermark"))
                .getEpochSecond();
    }

    @ParameterizedTest
    @CsvSource({"run, 1", "crash, 1", "restart, 1", "crash, 2"})
    void theSlowestPartitionThatIsNotIdleHasTheWatermark(String between, String parallelism) {
        Consumer<TestDriver> interrupt = Map.<String, Consumer<TestDriver>>of(
                        "run", driver -> {}, "crash", TestDriver::crash, "restart", TestDriver::restart)
                .get(between);
        try (TestDriver driver =
                TestDriver.of(watermarked(Trigger.continuous("1 second")).option("parallelism", parallelism))) {
            add("a", 100);
            assertThat(watermarkSeconds(driver)).as("b has had no row").isZero();
            interrupt.accept(driver);
            add("b", 10);
            assertThat(watermarkSeconds(driver)).isEqualTo(10);
            driver.advanceClock(Duration.ofSeconds(40));
            add("a", 110);
            assertThat(watermarkSeconds(driver)).isEqualTo(10);
            interrupt.accept(driver);
            driver.advanceClock(Duration.ofSeconds(30));
            add("a", 120);
            assertThat(watermarkSeconds(driver)).as("b is idle").isEqualTo(120);
            add("b", 125);
            assertThat(watermarkSeconds(driver)).isEqualTo(120);
            interrupt.accept(driver);
            add("a", 200);
            assertThat(watermarkSeconds(driver)).as("b counts again").isEqualTo(125);
            log.remove("b");
            add("a", 210);
            assertThat(watermarkSeconds(driver)).as("b is gone").isEqualTo(210);
        }
    }

    @Test
    void microBatchesHaveOneWatermarkAsInSpark() {
        try (TestDriver driver = TestDriver.of(watermarked(Trigger.processingTime("1 second")))) {
            add("a", 100);
            add("b", 10);

            assertThat(watermarkSeconds(driver)).isEqualTo(100);
        }
    }

    @Test
    void aSplitIsResumedByPositionThoughRecordsHaveVanished() {
        add("a", 0, 1, BAD, 3, 4);
        failingOffset = 3;
        try (TestDriver driver = TestDriver.of(
                records().writeStream().trigger(Trigger.continuous("1 second")).option("onError", "drop"))) {
            assertThatThrownBy(driver::processAllAvailable).hasMessageContaining("disconnected");
            log.get("a").remove(0L);
            failingOffset = Long.MAX_VALUE;

            assertThat(driver.crash().output())
                    .extracting(row -> row.getLong(0))
                    .containsExactly(0L, 1L, 3L, 4L);
            assertThat(driver.query().recentProgress().stream()
                            .mapToLong(StreamingQueryProgress::numFailedRows)
                            .sum())
                    .isEqualTo(1);
        }
    }

    private final class LogSource implements Source {
        private final Map<String, Long> next = new TreeMap<>();

        @Override
        public String identity() {
            return "log";
        }

        @Override
        public void skip(Split split) {
            next.put(split.key(), bound(split, 1));
        }

        @Override
        public List<Split> positions() {
            return log.keySet().stream()
                    .map(partition -> take(partition, next.getOrDefault(partition, 0L)))
                    .toList();
        }

        @Override
        public void limitToAvailable() {
            throw new UnsupportedOperationException("No test has a bounded trigger.");
        }

        @Override
        public List<Split> discover() {
            List<Split> splits = new ArrayList<>();
            for (String partition : List.copyOf(next.keySet())) {
                if (!log.containsKey(partition)) {
                    next.remove(partition);
                    splits.add(new Split(partition, ""));
                } else if (log.get(partition).ceilingKey(next.get(partition)) != null) {
                    splits.add(take(partition, log.get(partition).lastKey() + 1));
                }
            }
            return splits;
        }

        private Split take(String partition, long end) {
            return new Split(partition, Objects.requireNonNullElse(next.put(partition, end), 0L) + " " + end);
        }

        private static long bound(Split split, int which) {
            return split.extent().isEmpty() ? 0 : Long.parseLong(split.extent().split(" ", -1)[which]);
        }

        @Override
        public SplitReader read(Split split) {
            return readAfter(split, bound(split, 0) - 1);
        }

        @Override
        public SplitReader readAfter(Split split, long position) {
            Iterator<Map.Entry<Long, Long>> records = log.getOrDefault(split.key(), new TreeMap<>())
                    .subMap(position + 1, bound(split, 1))
                    .entrySet()
                    .iterator();
            return new SplitReader() {
                @Override
                public Row next() throws IOException {
                    return records.hasNext() ? row(records.next()) : null;
                }

                @Override
                public void close() {}
            };
        }

        private Row row(Map.Entry<Long, Long> record) throws IOException {
            if (record.getKey() == failingOffset) {
                throw new IOException("disconnected");
            }
            if (record.getValue() == BAD) {
                throw new BadRecordException("MALFORMED", "It has no time.", "offset " + record.getKey(), new byte[0]);
            }
            return new RowBuilder(SCHEMA)
                    .setLong(0, record.getKey())
                    .setInstant(1, Instant.ofEpochSecond(record.getValue()))
                    .build();
        }

        @Override
        public int positionColumn() {
            return 0;
        }

        @Override
        public boolean partitioned() {
            return true;
        }

        @Override
        public boolean replayable() {
            return false;
        }
    }
}
