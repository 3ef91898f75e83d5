package dev.gyre.benchmarks.runtime;

import static java.util.Objects.requireNonNull;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;

/** A query under the continuous trigger, with a checkpoint every second in a temporary folder. */
final class RunningQuery implements AutoCloseable {
    static final Duration CALL_TIMEOUT = Duration.ofSeconds(10);

    private final Path checkpoint = Files.createTempDirectory("gyre-benchmark");
    private Gyre gyre = Gyre.create();
    private @Nullable StreamingQuery query;

    /** The middle element counts the output, so that the stage shares no cache line with the sender. */
    private final long[] outputs = new long[33];

    RunningQuery() throws IOException {}

    Gyre gyre() {
        return gyre;
    }

    Path checkpoint() {
        return checkpoint;
    }

    StreamingQuery query() {
        return requireNonNull(query);
    }

    void start(DataFrame rows, Map<String, String> options) {
        query = rows.writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("checkpointLocation", checkpoint.toString())
                .option("waitStrategy", "spin")
                .options(options)
                .foreach(row -> outputs[outputs.length / 2]++)
                .start();
    }

    /** Stops the query and keeps its checkpoint, for a start with another budget for state. */
    void limitState(long memoryBytes) {
        gyre.close();
        gyre = Gyre.builder()
                .config("gyre.maxStateMemoryBytes", Long.toString(memoryBytes))
                .create();
    }

    /** The size of the records in the state, once all rows are committed. */
    long stateBytes() {
        query().processAllAvailable();
        return requireNonNull(query().lastProgress()).stateOperators().stream()
                .mapToLong(operator -> operator.memoryUsedBytes())
                .sum();
    }

    @Override
    public void close() {
        gyre.close();
        IoUtil.delete(checkpoint.toFile(), false);
    }
}
