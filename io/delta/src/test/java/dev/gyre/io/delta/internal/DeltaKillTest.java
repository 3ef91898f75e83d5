package dev.gyre.io.delta.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import dev.gyre.checkpoint.internal.journal.Chronicles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills a real JVM at random moments. The property {@code gyre.kills} says how often. */
class DeltaKillTest extends Tables {
    private static final int KILLS = Integer.getInteger("gyre.kills", 1);

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyRowIsInBothTablesOnce() throws Exception {
        Random random = new Random(Long.getLong("gyre.seed", 1));
        for (int kill = 0; kill < KILLS; kill++) {
            Process service = new ProcessBuilder(command())
                    .redirectError(folder.resolve("log").toFile())
                    .start();
            try {
                assertThat(service.inputReader(UTF_8).readLine()).as(this::log).isEqualTo("live");
                assertThat(service.waitFor(random.nextInt(1500), TimeUnit.MILLISECONDS))
                        .as(this::log)
                        .isFalse();
            } finally {
                service.destroyForcibly().waitFor();
            }
        }

        Input numbers = gyre.input("numbers", "n BIGINT");
        StreamingQuery first = Service.fill(gyre, folder);
        long sent = numbers.sender("only").lastSequence();
        first.processAllAvailable();
        Service.copy(gyre, folder).processAllAvailable();
        for (String table : List.of("bronze", "silver")) {
            Row totals = gyre.sql("SELECT count(*), count(DISTINCT n), min(n), max(n) FROM " + table)
                    .first();
            assertThat(totals.toList()).containsExactly(sent, sent, 1L, sent);
            assertThat(column("SELECT count(DISTINCT _metadata.file_path) FROM " + table))
                    .as("files that the log names")
                    .containsExactly("" + dataFiles(table));
        }
    }

    private long dataFiles(String table) throws IOException {
        try (Stream<Path> files = Files.walk(table(table))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .count();
        }
    }

    private List<String> command() {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(Chronicles.JVM_FLAGS.split(" ")));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                Service.class.getName(),
                folder.toString(),
                table("").toString()));
        return command;
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends 1, 2, 3 and so on into one table, which a second query copies to another. */
    static final class Service {
        private Service() {}

        public static void main(String[] arguments) {
            Path folder = Path.of(arguments[0]);
            Gyre gyre = Gyre.builder().config("gyre.warehouse", arguments[1]).create();
            Input numbers = gyre.input("numbers", "n BIGINT");
            StreamingQuery first = fill(gyre, folder);
            Sender sender = numbers.sender("only");
            long next = sender.lastSequence() + 1;
            sender.setLong(0, next++).send();
            first.processAllAvailable();
            StreamingQuery second = copy(gyre, folder);
            second.processAllAvailable();
            System.out.println("live");
            while (second.isActive()) {
                sender.setLong(0, next++).send();
                LockSupport.parkNanos(200_000);
            }
            System.exit(1);
        }

        static StreamingQuery fill(Gyre gyre, Path folder) {
            return gyre.sql("SELECT n, n % 2 AS parity FROM numbers")
                    .writeStream()
                    .trigger(Trigger.continuous("20 milliseconds"))
                    .option("checkpointLocation", folder.resolve("first").toString())
                    .option("delta.checkpointInterval", 3)
                    .partitionBy("parity")
                    .toTable("bronze");
        }

        static StreamingQuery copy(Gyre gyre, Path folder) {
            return gyre.readStream()
                    .option("maxFilesPerTrigger", 3)
                    .table("bronze")
                    .writeStream()
                    .option("checkpointLocation", folder.resolve("second").toString())
                    .toTable("silver");
        }
    }
}
