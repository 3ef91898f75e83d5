package dev.gyre.checkpoint.internal.epoch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.checkpoint.internal.CheckpointException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointLockTest {
    @TempDir
    Path folder;

    @Test
    void aSecondQueryIsRefusedAndTheFirstKeepsItsLock() throws Exception {
        Path checkpoint = folder.resolve("new/checkpoint");
        CheckpointLock first = CheckpointLock.acquire(checkpoint);
        Path alias = Files.createSymbolicLink(folder.resolve("alias"), checkpoint);

        assertThatThrownBy(() -> CheckpointLock.acquire(alias))
                .hasMessageContainingAll("CONCURRENT_QUERY", "this process");
        assertThat(tryInAnotherProcess(checkpoint)).contains("another process");

        first.close();
        assertThat(tryInAnotherProcess(checkpoint)).isEqualTo("locked");
    }

    @Test
    void closingTwiceDoesNotFreeTheNextHoldersLock() {
        CheckpointLock first = CheckpointLock.acquire(folder);
        first.close();
        CheckpointLock second = CheckpointLock.acquire(folder);
        first.close();

        assertThatThrownBy(() -> CheckpointLock.acquire(folder)).isInstanceOf(CheckpointException.class);
        second.close();
    }

    private static String tryInAnotherProcess(Path checkpoint) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Contender.class.getName(),
                        checkpoint.toString())
                .start();
        String said = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).isZero();
        return said;
    }

    static final class Contender {
        private Contender() {}

        public static void main(String[] arguments) {
            try {
                CheckpointLock.acquire(Path.of(arguments[0])).close();
                System.out.print("locked");
            } catch (CheckpointException refused) {
                System.out.print(refused.reason());
            }
        }
    }
}
