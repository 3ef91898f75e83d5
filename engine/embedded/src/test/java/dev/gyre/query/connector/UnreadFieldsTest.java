package dev.gyre.query.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping shows only in a row that would be too large whole, so that is how these tests see it. */
class UnreadFieldsTest {
    private static final String WIDE = "a INT, b STRING, c STRING, d STRING, e STRING, f STRING, g STRING, h STRING";
    /** More than the ring of a test driver holds, so that some are in the journal only as a checksum. */
    private static final int JOURNALLED_ROWS = 5_000;

    private static final String LONG = "x".repeat(1960);

    private final Gyre gyre = Gyre.builder().config("gyre.maxRowBytes", "2000").create();
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        gyre.close();
    }

    private String write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.move(Files.writeString(folder.resolve("part"), text), folder.resolve(name));
        return folder.resolve(name).getParent().toString();
    }

    private static List<String> rows(DataFrame frame) {
        return frame.collectAsList().stream()
                .map(row -> row.toList().toString())
                .toList();
    }

    private DataStreamWriter into(DataFrame frame, Trigger trigger, String checkpoint) {
        return frame.writeStream()
                .trigger(trigger)
                .option("checkpointLocation", folder.resolve(checkpoint).toString())
                .foreach(row -> seen.add(row.toList().toString()));
    }

    @Test
    void batchesAndStreamsOfFilesSkipWhatTheyDoNotRead() throws IOException {
        write("csv/1.csv", "1,%s,,,,,,\n".formatted(LONG));
        write("json/1.json", "{\"a\":1,\"b\":\"%s\"}\n".formatted(LONG));
        for (String format : List.of("csv", "json")) {
            String path = folder.resolve(format).toString();
            DataFrame table = gyre.read().format(format).schema(WIDE).load(path);
            assertThat(rows(table.select("a"))).containsExactly("[1]");
            assertThatThrownBy(table::collectAsList).hasMessageContaining("ROW_TOO_LARGE");

            DataFrame stream = gyre.readStream().format(format).schema(WIDE).load(path);
            into(stream.select("a"), Trigger.availableNow(), format + "-state")
                    .start()
                    .awaitTermination();
            DataFrame journalled =
                    stream.select("a").union(gyre.input(format, "a INT").toDF());
            for (Trigger trigger : List.of(Trigger.continuous("1 hour"), Trigger.processingTime("1 hour"))) {
                StreamingQuery query =
                        into(journalled, trigger, format + seen.size()).start();
                query.processAllAvailable();
                query.stop();
            }
        }
        assertThat(seen).hasSize(6).containsOnly("[1]");
    }

    /** A file that has been written again can be finished only by the reader that has it open. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContinuousQueryThatIsReplacedInTheMiddleOfAFileGetsItsNewColumnsFromTheNextRowOn(boolean writtenAgain)
            throws IOException {
        int rows = 40_000;
        String path = write(
                "in/1.json",
                IntStream.range(0, rows)
                        .mapToObj(a -> "{\"a\":%d,\"b\":\"new\"}\n".formatted(a))
                        .collect(Collectors.joining()));
        DataFrame stream = gyre.readStream().format("json").schema(WIDE).load(path);
        List<String> output = new ArrayList<>();
        CompletableFuture<Void> begun = new CompletableFuture<>();
        StreamingQuery query = stream.selectExpr("a", "'old'")
                .writeStream()
                .trigger(Trigger.continuous("1 hour"))
                .option("checkpointLocation", folder.resolve("state").toString())
                .foreach(row -> {
                    begun.complete(null);
                    assertThat(row.getInt(0)).isEqualTo(output.size());
                    output.add(row.getString(1));
                    if ("old".equals(row.getString(1))) {
                        LockSupport.parkNanos(output.size() % 10 == 0 ? 1_000_000 : 0);
                    }
                })
                .start();
        begun.join();
        if (writtenAgain) {
            Files.move(
                    Files.writeString(folder.resolve("other"), "{}\n".repeat(rows)),
                    Path.of(path, "1.json"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        query.replace(stream.select("a", "b"));
        query.processAllAvailable();
        query.stop();
        assertThat(output)
                .hasSize(rows)
                .containsOnly(writtenAgain ? new String[] {"old"} : new String[] {"old", "new"})
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void aChangedQueryReplaysTheColumnsThatTheOldOneSkippedAlsoOfARowThatFailed() throws IOException {
        DataFrame stream = manyRows();
        try (TestDriver driver = TestDriver.of(dropping(stream.selectExpr("1 / a")))) {
            assertThat(driver.output()).hasSize(JOURNALLED_ROWS - 1);
            driver.crash(dropping(stream.selectExpr("count(b)", "count(*)")));
            write("in/2.json", "{\"a\":1}\n");
            assertThat(driver.processAllAvailable().output())
                    .last()
                    .extracting(Row::toList)
                    .isEqualTo(List.of((long) JOURNALLED_ROWS, JOURNALLED_ROWS + 1L));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void aReplayNoticesAChangedFileWhicheverColumnsItNeeds(String column) throws IOException {
        DataFrame stream = manyRows();
        try (TestDriver driver = TestDriver.of(dropping(stream.select("a")))) {
            assertThat(driver.output()).hasSize(JOURNALLED_ROWS);
            Path file = folder.resolve("in/1.json");
            Files.writeString(file, Files.readString(file).replace("\"a\":7,", "\"a\":8,"));
            assertThatThrownBy(() -> driver.crash(dropping(stream.select(column))))
                    .hasMessageContaining("SOURCE_CHANGED");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, JOURNALLED_ROWS})
    void aRowThatIsTooLargeOnlyWithItsNewColumnsIsABadRecordInTheReplay(int laterRows) throws IOException {
        String path = write(
                "in/1.json",
                "{\"a\":1,\"b\":\"%s\"}\n".formatted(LONG) + "{\"a\":2,\"b\":\"x\"}\n".repeat(1 + laterRows));
        DataFrame stream = gyre.readStream().format("json").schema(WIDE).load(path);
        try (TestDriver driver = TestDriver.of(dropping(stream.select("a")))) {
            assertThat(driver.output()).hasSize(2 + laterRows);
            driver.crash(dropping(stream.selectExpr("count(b)")));
            write("in/2.json", "{}\n");
            assertThat(driver.processAllAvailable().output())
                    .last()
                    .extracting(row -> row.get(0))
                    .isEqualTo(1L + laterRows);
        }
    }

    @Test
    void theRowsThatWereTakenMustStayAlsoAfterTheColumnsHaveChanged() throws IOException {
        Path file = Path.of(write("in/1.csv", "a,b\n1,x\n2,y\nthree,z\n"), "1.csv");
        DataFrame stream = gyre.readStream()
                .schema("a INT, b STRING")
                .option("header", true)
                .csv(file.getParent().toString());
        Consumer<DataFrame> drain = frame -> into(frame, Trigger.continuous("1 hour"), "state")
                .option("drain", true)
                .start()
                .awaitTermination();
        assertThatThrownBy(() -> drain.accept(stream.select("a"))).hasMessageContaining("three");
        assertThatThrownBy(() -> drain.accept(stream)).hasMessageContaining("three");
        Files.writeString(file, "a,b\n2,y\n3,z\n4,w\n");
        assertThatThrownBy(() -> drain.accept(stream)).hasMessageContaining("SOURCE_CHANGED");
        Files.writeString(file, "a,b\n1,x\n2,y\n3,z\n");
        drain.accept(stream);
        assertThat(seen).endsWith("[3, z]");
    }

    private DataFrame manyRows() throws IOException {
        String path = write(
                "in/1.json",
                IntStream.range(0, JOURNALLED_ROWS)
                        .mapToObj(a -> "{\"a\":%d,\"b\":\"x\"}\n".formatted(a))
                        .collect(Collectors.joining()));
        return gyre.readStream().format("json").schema("a INT, b STRING").load(path);
    }

    private static DataStreamWriter dropping(DataFrame frame) {
        return frame.writeStream()
                .outputMode("update")
                .trigger(Trigger.continuous("1 hour"))
                .option("onError", "drop");
    }

    @Test
    void aCsvValueThatDoesNotFitFailsOrDropsItsRowThoughNothingReadsIt() throws IOException {
        String path = write("in/1.csv", "a,day\n1,2024-01-01\n2,never\n");
        String schema = "a INT, day DATE";
        assertThatThrownBy(() -> rows(gyre.read().schema(schema).csv(path).select("a")))
                .hasMessageContainingAll("1.csv line 3", "never", "day");
        assertThat(rows(gyre.read()
                        .schema(schema)
                        .option("mode", "DROPMALFORMED")
                        .csv(path)
                        .select("a")))
                .containsExactly("[1]");
        assertThat(rows(gyre.read()
                        .schema(schema + ", _corrupt_record STRING")
                        .option("mode", "PERMISSIVE")
                        .csv(path)
                        .select("_corrupt_record")))
                .containsExactly("[null]", "[2,never]");
    }

    @Test
    void aReplacedQueryGetsItsNewColumnsAndADeadLetterIsWhole() throws IOException {
        String path = write("in/1.json", "{\"a\":1,\"b\":\"one\"}\n");
        DataFrame stream =
                gyre.readStream().format("json").schema("a INT, b STRING").load(path);
        StreamingQuery query = into(stream.select("a"), Trigger.processingTime("1 hour"), "state")
                .start();
        query.processAllAvailable();
        query.replace(stream.select("b"));
        write("in/2.json", "{\"a\":0,\"b\":\"two\"}\n");
        query.processAllAvailable();
        query.stop();
        assertThat(seen).containsExactly("[1]", "[two]");

        String letters = folder.resolve("letters").toString();
        into(stream.selectExpr("1 / a"), Trigger.availableNow(), "other")
                .option("onError", "deadLetter")
                .option("deadLetterPath", letters)
                .start()
                .awaitTermination();
        assertThat(rows(gyre.read().format("text").load(letters)))
                .singleElement()
                .asString()
                .contains("two");
    }

    @Test
    void functionsSkipFieldsUnlessTheStructIsUsedWhole() throws IOException {
        write("json/1", "{\"a\":1,\"b\":\"%s\"}\n".formatted(LONG));
        write("csv/1", "1,%s,,,,,,\n".formatted(LONG));
        for (String format : List.of("csv", "json")) {
            DataFrame parsed = gyre.read()
                    .format("text")
                    .load(folder.resolve(format).toString())
                    .selectExpr("from_%s(value, '%s') AS p".formatted(format, WIDE));
            assertThat(rows(parsed.where("p IS NOT NULL AND p.a > 0").select("p.a", "p.c")))
                    .containsExactly("[1, null]");
            for (String whole : List.of("p", "hash(p)", "array(p)[0].a")) {
                assertThatThrownBy(() -> rows(parsed.selectExpr("p.a", whole))).hasMessageContaining("ROW_TOO_LARGE");
            }
        }
    }

    @Test
    void aFieldIsTheSameWhetherOrNotItsNeighboursAreRead() throws IOException {
        String path = write("in/1", """
                {"b":[1,2],"a":1}
                {"b":"text","a":2}
                {"b":[1,,2],"a":3}
                {"b":["\\q"],"a":4}
                {"b":[01],"a":5}
                {"b":[tru],"a":6}
                {"b":[1},"a":7}
                {"b":[NaN],"a":8,"b":[1]}
                {"a":9,"b":[1
                {"b":[{"x" 1}],"a":10}
                """);
        DataFrame lines = gyre.read().format("text").load(path);
        DataFrame parsed = lines.selectExpr("from_json(value, 'a INT, b ARRAY<INT>') AS p");
        List<Row> whole = parsed.selectExpr("p.a", "p").collectAsList();
        assertThat(parsed.select("p.a").collectAsList().stream().map(row -> row.get(0)))
                .isEqualTo(whole.stream().map(row -> row.get(0)).toList());
        assertThatThrownBy(() -> rows(lines.limit(2)
                        .selectExpr("from_json(value, 'a INT, b ARRAY<INT>', map('mode', 'FAILFAST')).a")))
                .hasMessageContaining("CANNOT_PARSE_JSON_FIELD");
    }
}
