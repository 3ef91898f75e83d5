package dev.gyre.query.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Reply;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import dev.gyre.api.ProcessorContext;
import dev.gyre.api.Row;
import dev.gyre.api.StatefulProcessor;
import dev.gyre.api.StatefulProcessorHandle;
import dev.gyre.api.TimeMode;
import dev.gyre.api.ValueState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds a query at any parallelism to what it gives on one stage: the same rows, in the same order, under the same numbers. */
class ParallelismTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final String COLUMNS = "id BIGINT, card BIGINT, shop STRING, amount DOUBLE, ts TIMESTAMP";
    private static final String TIMED = "payments WATERMARK ts DELAY OF INTERVAL 5 SECONDS";
    private static final String RECENT = "ORDER BY ts RANGE BETWEEN INTERVAL 1 MINUTE PRECEDING AND CURRENT ROW";
    private static final int[] CHANGING = {4, 4, 1, 7, 2, 64};

    /** Queries whose keyed operators are split, each of which some rows make fail or come late. */
    enum Shape {
        TWO_KEYS("append", """
                SELECT id, rand() AS draw, sum(100 / amount) OVER (PARTITION BY card %2$s) AS by_card,
                       count(DISTINCT card) OVER (PARTITION BY shop %2$s) AS by_shop, count(*) OVER (%2$s) AS overall
                FROM (SELECT * FROM %1$s WHERE rand() < 0.9)"""),
        CLOSED_WINDOWS("append", """
                SELECT window(ts, '10 seconds', '5 seconds') AS span, shop, card %% 3, sum(100 / amount), collect_list(id)
                FROM %s GROUP BY 1, 2, 3"""),
        SLIDING_WINDOWS(
                "append",
                "SELECT window(ts, '35 seconds', '5 seconds'), card, sum(100 / amount) FROM %s GROUP BY 1, 2"),
        CHANGED_WINDOWS("update", "SELECT window(ts, '10 seconds'), card, max(amount) FROM %s GROUP BY 1, 2"),
        CHANGED_GROUPS("update", "SELECT shop, avg(100 / amount) FROM %s GROUP BY 1"),
        WHOLE_TABLE("complete", "SELECT card, count(*) FROM %s GROUP BY 1"),
        SESSIONS("append", "SELECT session_window(ts, '3 seconds'), card, sum(amount) FROM %s GROUP BY 1, 2"),
        WINDOWS_OF_WINDOWS("append", """
                SELECT window(window, '20 seconds'), n, count(*)
                FROM (SELECT window, card, count(*) AS n FROM %s GROUP BY window(ts, '10 seconds'), card) GROUP BY 1, 2"""),
        OUTER_JOIN("append", """
                SELECT a.id, b.id AS other FROM (SELECT * FROM %1$s WHERE id %% 2 = 0) a
                FULL JOIN (SELECT * FROM %1$s WHERE id %% 2 = 1) b
                ON a.card = b.card AND b.ts BETWEEN a.ts AND a.ts + INTERVAL 4 SECONDS"""),
        DISTINCT_AND_OWN_STATE("append", "SELECT * FROM %s") {
            @Override
            DataFrame query(Gyre gyre) {
                return super.query(gyre)
                        .dropDuplicatesWithinWatermark("card", "shop")
                        .groupBy("shop")
                        .processWithState(Previous::new, TimeMode.NONE, "id BIGINT, previous BIGINT");
            }
        };

        private final String mode;
        private final String sql;

        Shape(String mode, String sql) {
            this.mode = mode;
            this.sql = sql;
        }

        DataFrame query(Gyre gyre) {
            return gyre.sql(sql.formatted(TIMED, RECENT));
        }

        DataStreamWriter writer(Gyre gyre, int parallelism, Consumer<String> output) {
            return query(gyre)
                    .writeStream()
                    .outputMode(mode)
                    .option("maxFutureSkew", "off")
                    .option("onError", "drop")
                    .option("parallelism", parallelism)
                    .foreachNumbered((row, number) -> output.accept(number + " " + row));
        }
    }

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private final Input payments = gyre.input("payments", COLUMNS);

    @ParameterizedTest
    @EnumSource
    void rowsOrderAndNumbersSurviveAnyChangeOfParallelism(Shape shape) {
        for (boolean continuous : List.of(true, false)) {
            List<String> single = drive(shape, continuous, new int[] {1});
            assertThat(single).hasSizeGreaterThan(20);
            assertThat(drive(shape, continuous, CHANGING)).isEqualTo(single);
        }
    }

    /** Sends bursts, so that rows wait in the ring and run ahead, and restarts or crashes between them. */
    private List<String> drive(Shape shape, boolean continuous, int[] parallelisms) {
        List<String> output = new ArrayList<>();
        IntFunction<DataStreamWriter> writers =
                start -> shape.writer(gyre, parallelisms[start % parallelisms.length], output::add)
                        .trigger(continuous ? Trigger.continuous("1 second") : Trigger.processingTime("1 second"));
        Feed feed = new Feed(shape.name().hashCode());
        try (TestDriver driver = TestDriver.of(writers.apply(0), NOON)) {
            for (int start = 1; start < CHANGING.length + 1; start++) {
                feed.send(start == 1 ? 3000 : 300);
                driver.processAllAvailable();
                feed.send(200);
                driver.output();
                if (start % 2 == 0) {
                    driver.restart(writers.apply(start));
                } else {
                    driver.crash(writers.apply(start));
                }
            }
        }
        return output;
    }

    @ParameterizedTest
    @EnumSource(names = {"TWO_KEYS", "CLOSED_WINDOWS", "OUTER_JOIN"})
    void moreThreadsThanCoresGiveTheSameRows(Shape shape) {
        int stages = Math.min(64, Runtime.getRuntime().availableProcessors() + 3);
        assertThat(onThreads(shape, stages)).isNotEmpty().isEqualTo(onThreads(shape, 1));
    }

    /** Real clocks place ticks and barriers, so the numbers and what depends on them are left out. */
    private List<String> onThreads(Shape shape, int parallelism) {
        List<String> output = Collections.synchronizedList(new ArrayList<>());
        DataFrame query = shape == Shape.TWO_KEYS
                ? gyre.sql(shape.sql.replace("rand()", "0.5").formatted(TIMED, RECENT))
                : shape.query(gyre);
        StreamingQuery running = query.writeStream()
                .trigger(Trigger.continuous("20 milliseconds"))
                .option("maxFutureSkew", "off")
                .option("onError", "drop")
                .option("waitStrategy", "spin")
                .option("parallelism", parallelism)
                .foreach(row -> output.add(row.toString()))
                .start();
        new Feed(7).send(20_000);
        running.processAllAvailable();
        running.stop();
        return output;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ring", "inline"})
    void aCallGetsItsOwnRowItsLatenessAndItsError(String execution) {
        DataStreamWriter writer = gyre.sql(
                        "SELECT sum(100 / amount) OVER (PARTITION BY card %s) FROM %s".formatted(RECENT, TIMED))
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("execution", execution)
                .option("parallelism", 3);
        try (TestDriver driver = TestDriver.of(writer, NOON)) {
            driver.send("payments", 1L, 7L, "a", 50.0, NOON);

            Reply onTime = driver.call("payments", 2L, 7L, "a", 25.0, NOON);
            Reply failed = driver.call("payments", 3L, 7L, "a", 0.0, NOON);
            Reply late = driver.call("payments", 4L, 8L, "a", 10.0, NOON.minusSeconds(30));

            assertThat(onTime.row().getDouble(0)).isEqualTo(6.0);
            assertThat(onTime.isLate()).isFalse();
            assertThat(failed.error().condition()).isEqualTo("DIVIDE_BY_ZERO");
            assertThat(late.row().getDouble(0)).isEqualTo(10.0);
            assertThat(late.isLate()).isTrue();
        }
    }

    @Test
    void aFailureComesAfterTheOutputOfEarlierRowsAndBeforeThatOfLaterOnes() {
        List<String> single = untilFailure(1);

        assertThat(single.get(single.size() - 1)).contains("DIVIDE_BY_ZERO", "position");
        assertThat(untilFailure(5)).isEqualTo(single);
    }

    private List<String> untilFailure(int parallelism) {
        List<String> output = new ArrayList<>();
        DataStreamWriter writer = Shape.TWO_KEYS
                .writer(gyre, parallelism, output::add)
                .option("onError", "fail")
                .trigger(Trigger.continuous("1 second"));
        TestDriver driver = TestDriver.of(writer, NOON);
        output.add(catchThrowable(() -> {
                    new Feed(3).send(1000);
                    driver.output();
                })
                .getMessage());
        driver.close();
        return output;
    }

    @Test
    void deadLettersKeepTheirOrder(@TempDir Path folder) {
        assertThat(deadLetters(4, folder.resolve("four")))
                .anyMatch(letter -> letter.contains("LATE_ROW"))
                .anyMatch(letter -> letter.contains("DIVIDE_BY_ZERO"))
                .isEqualTo(deadLetters(1, folder.resolve("one")));
    }

    private List<String> deadLetters(int parallelism, Path folder) {
        DataStreamWriter writer = Shape.CLOSED_WINDOWS
                .writer(gyre, parallelism, row -> {})
                .trigger(Trigger.continuous("1 second"))
                .option("onError", "deadLetter")
                .option("deadLetterLateRows", true)
                .option("deadLetterPath", folder.toString());
        try (TestDriver driver = TestDriver.of(writer, NOON)) {
            new Feed(5).send(2000);
            driver.processAllAvailable();
        }
        return gyre.read().text(folder.toString()).collectAsList().stream()
                .map(Row::toString)
                .toList();
    }

    @Test
    void explainSaysWhatIsSplitAndWhyTheRestIsNot() {
        assertThat(Shape.TWO_KEYS.writer(gyre, 4, row -> {}).explain())
                .contains(
                        "split by key over 4 stages",
                        "not split: runs on one stage, as it has no key",
                        "keyed: 4 stages");
        assertThat(Shape.TWO_KEYS.writer(gyre, 1, row -> {}).explain()).doesNotContain("split", "keyed:");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 65})
    void aParallelismOutOfRangeIsRefused(int parallelism) {
        assertThatThrownBy(() -> TestDriver.of(Shape.SESSIONS.writer(gyre, parallelism, row -> {})))
                .isInstanceOf(GyreException.class)
                .hasMessageContaining("parallelism");
    }

    /** Seeded payments with ties in time, null keys, amounts of zero and late rows. */
    private final class Feed {
        private final Random random;
        private final Sender sender = payments.sender();
        private long id;

        Feed(long seed) {
            random = new Random(seed);
        }

        void send(int rows) {
            for (int i = 0; i < rows; i++) {
                long lagSeconds = random.nextInt(50) == 0 ? random.nextInt(90) : random.nextInt(3);
                sender.setLong(0, id++)
                        .set(1, random.nextInt(40) == 0 ? null : (Long) (long) random.nextInt(60))
                        .setString(2, random.nextInt(40) == 0 ? null : "shop " + random.nextInt(25))
                        .setDouble(3, random.nextInt(100))
                        .setInstant(4, NOON.plusSeconds(id / 20 - lagSeconds))
                        .send();
            }
        }
    }

    private static final class Previous implements StatefulProcessor {
        private ValueState<Long> last;

        @Override
        public void init(StatefulProcessorHandle handle) {
            last = handle.getValueState("last", Long.class);
        }

        @Override
        public void handleInputRow(Row key, Row row, ProcessorContext context) {
            context.emitValues(row.getLong(0), last.exists() ? last.get() : null);
            last.update(row.getLong(0));
        }
    }
}
