package dev.gyre.benchmarks.runtime;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What the journal costs a row, behind a query that does next to nothing. Under {@code checkpoint} there is no journal. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@BenchmarkMode(Mode.AverageTime)
@Fork(
        value = 1,
        jvmArgsAppend = {Flags.OPENS, Flags.EXPORTS})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init")
public class JournalBenchmark {
    private static final int BATCH_ROWS = 100;

    @Param({"checkpoint", "process", "power"})
    public String durability;

    private Payments payments;

    @Setup
    public void start() throws IOException {
        payments = new Payments(Scenario.STATELESS, "BIGINT", Map.of("durability", durability));
    }

    @Benchmark
    public void send() {
        payments.next().send();
    }

    /** Under {@code power}, the rows of a batch share a sync. */
    @Benchmark
    @OperationsPerInvocation(BATCH_ROWS)
    public void sendBatch() {
        for (int row = 1; row < BATCH_ROWS; row++) {
            payments.next().add();
        }
        payments.next().add().sendBatch();
    }

    @TearDown
    public void stop() {
        payments.close();
    }
}
