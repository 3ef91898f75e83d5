package dev.gyre.query.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** What the tests of running queries share. */
final class Queries {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private Queries() {}

    static DataStreamWriter continuous(Gyre gyre, String sql, String execution) {
        return gyre.sql(sql).writeStream().trigger(Trigger.continuous("1 hour")).option("execution", execution);
    }

    static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException("interrupted", e);
        }
    }

    static void eventually(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left").isPositive();
            LockSupport.parkNanos(1_000_000);
        }
    }

    static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    static String conditionOf(Runnable failing) {
        Throwable thrown = catchThrowable(failing::run);
        assertThat(thrown).isInstanceOf(GyreException.class);
        return ((GyreException) thrown).condition();
    }

    /** What this process has open or mapped, where the system tells. */
    static List<String> openFiles() throws IOException {
        Path self = Path.of("/proc/self");
        if (!Files.exists(self)) {
            return List.of();
        }
        List<String> files = new ArrayList<>(Files.readAllLines(self.resolve("maps")));
        for (File descriptor : self.resolve("fd").toFile().listFiles()) {
            files.add(descriptor.getCanonicalPath());
        }
        return files;
    }

    /** The lines of a file sink's visible files, sorted. */
    static List<String> lines(Path folder) throws IOException {
        List<String> lines = new ArrayList<>();
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.filter(
                                path -> !path.getFileName().toString().matches("[._].*"))
                        .toList()) {
                    lines.addAll(Files.readAllLines(file));
                }
            }
        }
        Collections.sort(lines);
        return lines;
    }
}
