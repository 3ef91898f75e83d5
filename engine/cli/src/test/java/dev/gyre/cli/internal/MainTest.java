package dev.gyre.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.checkpoint.internal.journal.Chronicles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows. */
class MainTest {
    @TempDir
    Path folder;

    private Process process;

    private BufferedReader start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(Chronicles.JVM_FLAGS.split(" ")));
        command.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
        return process.inputReader(UTF_8);
    }

    @AfterEach
    void endProcess() {
        process.destroyForcibly();
    }

    @Test
    void aClosedPipeEndsQuietly() throws Exception {
        try (BufferedReader out = start("sql", "--format", "csv", "SELECT id FROM range(2000000000)")) {
            assertThat(out.readLine()).isEqualTo("id");
        }

        assertThat(process.waitFor()).isZero();
        assertThat(folder.resolve("err")).isEmptyFile();
    }

    @Test
    void sigtermCommitsAndExitsWithZero() throws Exception {
        Files.writeString(
                Files.createDirectory(folder.resolve("in")).resolve("a.json"),
                "{\"id\":\"one\"}\n{\"ID\":2}\n{\"id\":3}\n");
        Files.writeString(folder.resolve("job.sql"), """
                CREATE TABLE events (id INT) USING json OPTIONS (path 'in');
                CREATE STREAMING TABLE shown USING console OPTIONS (format 'json') AS SELECT * FROM STREAM events WHERE id > 0""");
        try (BufferedReader out = start("run", "job.sql", "--checkpoint", "state", "--trigger", "continuous 1 hour")) {
            assertThat(out.readLine()).isEqualTo("{\"id\":3}");
            process.toHandle().destroy();

            assertThat(process.waitFor()).isZero();
        }
        assertThat(folder.resolve("err"))
                .content()
                .contains("1 value became null", "line 1", "line 2: The column id is null", "another case");

        try (BufferedReader out = start("run", "job.sql", "--checkpoint", "state", "--drain")) {
            assertThat(out.lines()).isEmpty();
            assertThat(process.waitFor()).isZero();
        }
    }
}
