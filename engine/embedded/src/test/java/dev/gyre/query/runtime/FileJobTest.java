package dev.gyre.query.runtime;

import static dev.gyre.query.runtime.Queries.conditionOf;
import static dev.gyre.query.runtime.Queries.eventually;
import static dev.gyre.query.runtime.Queries.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries from files to files, under each trigger, through failures and restarts. */
class FileJobTest {
    @TempDir
    Path folder;

    private final Gyre gyre = Gyre.create();

    @AfterEach
    void close() {
        gyre.close();
    }

    static Stream<Trigger> triggers() {
        return Stream.of(
                Trigger.continuous("1 hour"), Trigger.processingTime(0), Trigger.availableNow(), Trigger.once());
    }

    @ParameterizedTest
    @MethodSource("triggers")
    void takesEachFileOnceAcrossRestarts(Trigger trigger) throws IOException {
        write("in/a.csv", "n", "1", "2");
        write("in/b.csv", "n", "3");
        drain(job("SELECT n FROM numbers", trigger));
        Files.delete(folder.resolve("in/a.csv"));
        write("in/c.csv", "n", "4");
        drain(job("SELECT n FROM numbers", trigger));
        drain(job("SELECT n FROM numbers", trigger));
        assertThat(output()).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @MethodSource("triggers")
    void aRowThatAlwaysThrowsCanBeKeptAsADeadLetterAfterARestart(Trigger trigger) throws IOException {
        write("in/a.csv", "n", "5", "0", "five", "2");
        assertThat(conditionOf(() -> drain(job("SELECT 10 div n FROM numbers", trigger))))
                .isNotEqualTo("INTERNAL_ERROR");
        drain(job("SELECT 10 div n FROM numbers", trigger)
                .option("onError", "deadLetter")
                .option("deadLetterPath", path("dead")));
        drain(job("SELECT 10 div n FROM numbers", trigger));
        assertThat(output()).containsExactly("2", "5");
        assertThat(lines(folder.resolve("dead")))
                .satisfiesExactlyInAnyOrder(
                        letter ->
                                assertThat(letter).contains("DIVIDE_BY_ZERO", "record 2 of", "a.csv", "{\\\"n\\\":0}"),
                        letter -> assertThat(letter).contains("line 4", "\"record\":\"five", "\"bytes\":\"Zml2Z"));
    }

    @Test
    void aMicroBatchThatFailedIsRunAgainWithTheSameFilesAndId() throws IOException {
        List<String> batches = new CopyOnWriteArrayList<>();
        write("in/a.csv", "n", "1");
        DataStreamWriter job = query("SELECT n FROM numbers", Trigger.availableNow())
                .foreachBatch((rows, id) -> {
                    batches.add(id + " " + rows.collectAsList());
                    if (batches.size() == 1) {
                        throw new IllegalStateException("down");
                    }
                });
        assertThat(conditionOf(() -> drain(job))).isEqualTo("FOREACH_BATCH_USER_FUNCTION_ERROR");
        write("in/b.csv", "n", "2");
        drain(job);
        assertThat(batches).containsExactly("0 [[1]]", "0 [[1]]", "1 [[2]]");
    }

    /** It has more rows than the ring holds, since those in the ring are replayed from there. */
    @Test
    void aFileThatChangedBeforeItsReplayIsNamed() throws IOException {
        Path file = write(
                "in/a.csv",
                Stream.concat(Stream.of("n"), IntStream.range(0, 200_000).mapToObj(n -> "" + (n % 9 + 1)))
                        .toArray(String[]::new));
        AtomicLong rows = new AtomicLong();
        DataStreamWriter job = query("SELECT n FROM numbers", Trigger.continuous("1 hour"))
                .foreach(row -> {
                    if (rows.incrementAndGet() == 199_000) {
                        throw new IllegalStateException("down");
                    }
                });
        assertThat(conditionOf(() -> drain(job))).isEqualTo("FOREACH_USER_FUNCTION_ERROR");
        var modified = Files.getLastModifiedTime(file);
        String original = Files.readString(file);
        Files.setLastModifiedTime(Files.writeString(file, original.replaceFirst("5", "6")), modified);
        assertThatThrownBy(() -> drain(job)).hasMessageContainingAll("SOURCE_CHANGED", "a.csv");
        Files.setLastModifiedTime(Files.writeString(file, original), modified);
        drain(job);
        assertThat(rows).hasValue(199_000 + 200_000);
    }

    @Test
    void aFileMayBeCorrectedOnlyAfterTheRowsThatWereTaken() throws IOException {
        write("in/a.csv", "n", "1", "2", "three");
        DataStreamWriter job = job("SELECT n FROM numbers", Trigger.continuous("1 hour"));
        assertThatThrownBy(() -> drain(job)).hasMessageContaining("three");
        write("in/a.csv", "n", "2", "3", "4");
        assertThatThrownBy(() -> drain(job)).hasMessageContainingAll("SOURCE_CHANGED", "a.csv");
        write("in/a.csv", "n", "1", "2", "3");
        drain(job);
        assertThat(output()).containsExactly("1", "2", "3");
    }

    @Test
    void aMicroBatchThatASinkHasShownIsNotRunAgainOverAChangedFile() throws IOException {
        write("in/a.csv", "n", "1", "2", "three");
        DataStreamWriter job = query("SELECT n FROM numbers", Trigger.availableNow())
                .format("chronicle")
                .option("path", path("queue"));
        assertThatThrownBy(() -> drain(job)).hasMessageContaining("three");
        write("in/a.csv", "n", "2", "3", "4");
        assertThatThrownBy(() -> drain(job)).hasMessageContainingAll("SOURCE_CHANGED", "a.csv");
    }

    @Test
    void aMicroBatchSeesTheLatestTable() throws IOException {
        write("names/a.csv", "n,name", "1,one");
        gyre.read().schema("n BIGINT, name STRING").csv(path("names")).createOrReplaceTempView("names");
        write("in/a.csv", "n", "1");
        StreamingQuery query = job("SELECT name FROM numbers JOIN names USING (n)", Trigger.processingTime(0))
                .start();
        query.processAllAvailable();
        write("names/a.csv", "n,name", "1,first");
        write("in/b.csv", "n", "1");
        query.processAllAvailable();
        assertThat(output()).containsExactly("first", "one");
    }

    @Test
    void soDoTheRowsOfAnInput() throws IOException {
        write("names/a.csv", "n,name", "1,one");
        gyre.read().schema("n BIGINT, name STRING").csv(path("names")).createOrReplaceTempView("names");
        Sender sender = gyre.input("asked", "n BIGINT").sender();
        List<String> seen = new CopyOnWriteArrayList<>();
        StreamingQuery query = gyre.sql("SELECT name FROM asked JOIN names USING (n)")
                .writeStream()
                .foreach(row -> seen.add(row.getString(0)))
                .start();
        for (String name : List.of("first", "the second", "and the third")) {
            write("names/a.csv", "n,name", "1," + name);
            sender.setLong(0, 1).send();
            query.processAllAvailable();
        }
        assertThat(seen).containsExactly("first", "the second", "and the third");
    }

    @Test
    void aContinuousQueryPollsItsTableAndStoresOnlyTheChange() throws IOException {
        List<String> names =
                IntStream.range(0, 50_000).mapToObj(n -> n + ",name " + n).collect(Collectors.toList());
        names.add(0, "n,name");
        write("names/a.csv", names.toArray(String[]::new));
        gyre.read()
                .schema("n BIGINT, name STRING")
                .option("refreshInterval", "10 milliseconds")
                .csv(path("names"))
                .createOrReplaceTempView("names");
        Sender sender = gyre.input("asked", "n BIGINT").sender();
        DataStreamWriter writer = Queries.continuous(gyre, "SELECT name FROM asked JOIN names USING (n)", "inline")
                .option("checkpointLocation", path("checkpoint"));
        Supplier<String> name =
                () -> sender.setLong(0, 7).call(Queries.PATIENCE).row().getString(0);
        try (StreamingQuery query = writer.start()) {
            assertThat(name.get()).isEqualTo("name 7");
            names.set(8, "7,seven");
            Files.move(
                    write("next.csv", names.toArray(String[]::new)),
                    folder.resolve("names/a.csv"),
                    StandardCopyOption.ATOMIC_MOVE);
            eventually(() -> name.get().equals("seven"));
            query.processAllAvailable();
            assertThat(query.lastProgress().staticTableAgeMs()).hasSize(1);
        }
        try (Stream<Path> files = Files.walk(folder.resolve("checkpoint"))) {
            List<Long> sizes = files.filter(
                            file -> file.getFileName().toString().startsWith("table"))
                    .map(file -> file.toFile().length())
                    .sorted()
                    .toList();
            assertThat(sizes).hasSize(2);
            assertThat(sizes.get(0) * 50).isLessThan(sizes.get(1));
        }
        write("names/a.csv", "n,name", "7,last");
        writer.start();
        assertThat(name.get()).isEqualTo("last");
    }

    @Test
    void aDeletedCheckpointSkipsNoNewRow() throws IOException {
        write("in/a.csv", "n", "1");
        drain(job("SELECT n FROM numbers", Trigger.availableNow()));
        IoUtil.delete(folder.resolve("checkpoint").toFile(), false);
        Files.move(write("in/a.csv", "n", "2"), folder.resolve("in/b.csv"));
        drain(job("SELECT n FROM numbers", Trigger.availableNow()));
        assertThat(output()).containsExactly("1", "2");
    }

    private DataStreamWriter job(String sql, Trigger trigger) {
        return query(sql, trigger).format("csv").option("header", false).option("path", path("out"));
    }

    private DataStreamWriter query(String sql, Trigger trigger) {
        gyre.readStream()
                .schema("n BIGINT")
                .option("header", true)
                .csv(path("in"))
                .createOrReplaceTempView("numbers");
        return gyre.sql(sql).writeStream().trigger(trigger).option("checkpointLocation", path("checkpoint"));
    }

    private static void drain(DataStreamWriter job) {
        job.option("drain", true).start().awaitTermination();
    }

    private List<String> output() throws IOException {
        return lines(folder.resolve("out"));
    }

    private Path write(String name, String... lines) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.move(
                Files.write(folder.resolve("incoming"), List.of(lines)), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }
}
