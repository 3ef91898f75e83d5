package dev.gyre.query.runtime;

import static dev.gyre.query.runtime.Queries.PATIENCE;
import static dev.gyre.query.runtime.Queries.conditionOf;
import static dev.gyre.query.runtime.Queries.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Reply;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.engine.internal.runtime.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.IoUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Restarts on real files. A query that is abandoned leaves them as {@code kill -9} does. */
class RecoveryTest {
    private static final String COUNTS = "SELECT n % 10 AS k, count(*) AS c FROM numbers GROUP BY 1";

    @TempDir
    Path folder;

    private final Gyre gyre = Gyre.create();
    private Sender sender = gyre.input("numbers", "n BIGINT").sender("only");

    @AfterEach
    void close() {
        gyre.close();
    }

    /** What befalls one file. */
    enum Damage {
        MISSING,
        CUT_SHORT,
        CHANGED;

        void befall(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            int used = bytes.length;
            while (used > 0 && bytes[used - 1] == 0) {
                used--;
            }
            if (this == MISSING) {
                Files.delete(file);
            } else if (this == CUT_SHORT) {
                Files.write(file, Arrays.copyOf(bytes, used / 2));
            } else if (used > 0) {
                bytes[used * 3 / 4] ^= 0x15;
                Files.write(file, bytes);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyDamagedFileGivesTheRightOutputOrIsNamed(Damage damage) throws IOException {
        StreamingQuery first = counting("original").start();
        for (int epoch = 0; epoch < 2; epoch++) {
            send(100);
            first.processAllAvailable();
        }
        send(80_000);
        sender.setLong(0, 1).call(PATIENCE);
        crash(first);
        for (Path file : files(folder.resolve("original"))) {
            Path copy = copy(folder.resolve("original"), folder.resolve("copy"));
            Path victim = copy.resolve(folder.resolve("original").relativize(file));
            damage.befall(victim);
            try (StreamingQuery recovered = counting("copy").start()) {
                assertThat(sender.setLong(0, 0).call(PATIENCE).row().getLong(1))
                        .as("%s", victim)
                        .isEqualTo(8_021);
                assertThat(recovered.isActive()).isTrue();
            } catch (GyreException e) {
                assertThat(e).hasMessageContaining(victim.toString());
            }
        }
    }

    @Test
    void aDamagedEpochIsMadeAgainFromTheOneBefore() throws IOException {
        DataStreamWriter writer = writer("SELECT n FROM numbers", "checkpoint")
                .format("json")
                .option("path", folder.resolve("out").toString());
        try (StreamingQuery query = writer.start()) {
            send(2);
            query.processAllAvailable();
            send(3);
        }
        Files.delete(files(folder.resolve("checkpoint")).stream()
                .filter(file -> file.toString().endsWith(".manifest"))
                .max(Comparator.naturalOrder())
                .orElseThrow());
        try (StreamingQuery query = writer.start()) {
            assertThat(sender.lastSequence()).isEqualTo(5);
            send(1);
            query.processAllAvailable();
        }
        assertThat(lines(folder.resolve("out"))).hasSize(6);
    }

    @Test
    void anOldCopyOfTheCheckpointIsRefusedByASinkThatIsAhead() throws IOException {
        DataStreamWriter writer = writer("SELECT n FROM numbers", "checkpoint")
                .format("json")
                .option("path", folder.resolve("out").toString());
        writer.start().stop();
        copy(folder.resolve("checkpoint"), folder.resolve("old"));
        try (StreamingQuery query = writer.start()) {
            send(1);
            query.processAllAvailable();
        }
        copy(folder.resolve("old"), folder.resolve("checkpoint"));
        assertThat(conditionOf(writer::start)).isEqualTo("CHECKPOINT_BEHIND_SINK");
    }

    @Test
    void aSecondQueryOnTheCheckpointIsRefusedAndTheFirstGoesOn() {
        counting("checkpoint").start();
        try (Gyre other = Gyre.create()) {
            other.input("numbers", "n BIGINT");
            DataStreamWriter second = other.table("numbers")
                    .writeStream()
                    .option("checkpointLocation", folder.resolve("checkpoint").toString());
            assertThat(conditionOf(second::start)).isEqualTo("CONCURRENT_QUERY");
            assertThat(conditionOf(second::start)).isEqualTo("CONCURRENT_QUERY");
        }
        assertThat(sender.setLong(0, 0).call(PATIENCE).row().getLong(1)).isEqualTo(1);
    }

    @Test
    void aCallThatFailedStaysFailedEvenIfItsErrorIsCured() throws IOException {
        String out = folder.resolve("out").toString();
        StreamingQuery first = writer("SELECT 10 div n AS q FROM numbers", "checkpoint")
                .format("json")
                .start(out);
        assertThat(sender.setLong(0, 0).call(PATIENCE).status()).isEqualTo(Reply.Status.FAILED);
        sender.setLong(0, 5).call(PATIENCE);
        crash(first);
        writer("SELECT 12 div (n + 1) AS q FROM numbers", "checkpoint")
                .format("json")
                .start(out)
                .stop();
        assertThat(lines(Path.of(out))).containsExactly("{\"q\":2}");
    }

    @Test
    void journalledRowsFollowAnInputThatGainedAColumn() {
        StreamingQuery first = writer("SELECT n FROM numbers", "checkpoint").start();
        sender.setLong(0, 7).send();
        crash(first);
        gyre.input("numbers", "n STRING");
        assertThatThrownBy(writer("SELECT * FROM numbers", "checkpoint")::start)
                .hasMessageContainingAll("n BIGINT", "n STRING");
        sender = gyre.input("numbers", "note STRING, n BIGINT").sender("only");
        List<Row> replayed = new ArrayList<>();
        writer("SELECT * FROM numbers", "checkpoint")
                .foreach(row -> replayed.add(row.copy()))
                .start();
        assertThat(replayed).hasToString("[[null, 7]]");
        assertThat(sender.lastSequence()).isEqualTo(1);
    }

    @Test
    void anInputCannotBeRenamedWhileTheJournalHoldsItsRows(@TempDir Path state) {
        Sender old = gyre.input("old", "n BIGINT").sender();
        gyre.input("renamed", "n BIGINT");
        List<Long> seen = new ArrayList<>();
        Function<String, DataStreamWriter> reading = input -> Queries.continuous(gyre, "SELECT n FROM " + input, "ring")
                .option("checkpointLocation", state.toString());
        StreamingQuery first = reading.apply("old").start();
        old.setLong(0, 7).send();
        crash(first);

        assertThatThrownBy(reading.apply("renamed")::start).hasMessageContainingAll("input:old", "Start the old query");
        reading.apply("old").foreach(row -> seen.add(row.getLong(0))).start().stop();
        assertThat(seen).containsExactly(7L);
        assertThat(reading.apply("renamed").start().isActive()).isTrue();
    }

    @Test
    void withoutAJournalOnlyCommittedRowsSurvive() {
        StreamingQuery first =
                counting("checkpoint").option("durability", "checkpoint").start();
        send(10);
        first.processAllAvailable();
        send(10);
        crash(first);
        counting("checkpoint").option("durability", "checkpoint").start();
        assertThat(sender.lastSequence()).isEqualTo(10);
        assertThat(sender.setLong(0, 0).call(PATIENCE).row().getLong(1)).isEqualTo(2);
    }

    private DataStreamWriter counting(String checkpoint) {
        return writer(COUNTS, checkpoint).outputMode("update");
    }

    private DataStreamWriter writer(String sql, String checkpoint) {
        return Queries.continuous(gyre, sql, "ring")
                .option("checkpointLocation", folder.resolve(checkpoint).toString());
    }

    private void send(int rows) {
        IntStream.range(0, rows).forEach(n -> sender.setLong(0, n).send());
    }

    private static void crash(StreamingQuery query) {
        ((Query) query).abandon();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static Path copy(Path from, Path to) throws IOException {
        IoUtil.delete(to.toFile(), true);
        for (Path file : files(from)) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
        return to;
    }
}
