package dev.gyre.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownTest {
    @Test
    void aSignalEndsARecoveryThatWaitsForItsSink(@TempDir Path in, @TempDir Path checkpoint) throws Exception {
        Files.writeString(in.resolve("a.json"), "{\"n\": 1}\n");
        try (Gyre gyre = Gyre.create()) {
            DataStreamWriter job = gyre.readStream()
                    .schema("n BIGINT")
                    .json(in.toString())
                    .writeStream()
                    .option("checkpointLocation", checkpoint.toString());
            StreamingQuery failing = job.foreachBatch((rows, id) -> {
                        throw new IllegalStateException("down");
                    })
                    .start();
            assertThatThrownBy(failing::awaitTermination).hasMessageContaining("down");

            Shutdown shutdown = new Shutdown(gyre);
            FutureTask<Boolean> signal = new FutureTask<>(() -> {
                shutdown.onSignal("TERM");
                return true;
            });
            CompletableFuture<Void> never = new CompletableFuture<>();
            shutdown.await(job.foreachBatch((rows, id) -> {
                new Thread(signal).start();
                assertThatThrownBy(never::get).isInstanceOf(InterruptedException.class);
            })::start);

            assertThat(signal.get()).isTrue();
            assertThat(gyre.streams().active()).isEmpty();
        }
    }
}
