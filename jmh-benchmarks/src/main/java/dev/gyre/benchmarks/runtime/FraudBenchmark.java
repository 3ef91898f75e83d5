package dev.gyre.benchmarks.runtime;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The fraud query over 100,000 cards, with a checkpoint every second. Run it with {@code -prof gc}. */
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgsAppend = {Flags.OPENS, Flags.EXPORTS})
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
public class FraudBenchmark {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    @Param({"ring", "inline"})
    public String execution = "";

    @Param("process")
    public String durability = "";

    private @Nullable FraudQuery query;
    private final long[] flagged = new long[32];

    @Setup
    public void start() throws IOException {
        long[] count = flagged;
        // In the middle of an array, so that the stage shares no cache line with the sender.
        query = new FraudQuery(execution, durability, row -> count[16] += row.getBoolean(1) ? 1 : 0);
    }

    @TearDown
    public void stop() {
        requireNonNull(query).close();
    }

    /** From the first setter to the verdict. */
    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public boolean call() {
        return requireNonNull(query).nextPayment().call(TIMEOUT).row().getBoolean(1);
    }

    /** As fast as back-pressure allows. */
    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    public void send() {
        requireNonNull(query).nextPayment().send();
    }
}
