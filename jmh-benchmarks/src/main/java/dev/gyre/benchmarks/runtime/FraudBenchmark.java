package dev.gyre.benchmarks.runtime;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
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

    @Param({"ring", "inline"})
    public String execution = "";

    @Param("process")
    public String durability = "";

    @Param("spin")
    public String waitStrategy = "";

    private @Nullable Payments payments;

    @Setup
    public void start() throws IOException {
        payments = new Payments(
                Scenario.FRAUD,
                "BIGINT",
                Map.of("execution", execution, "durability", durability, "waitStrategy", waitStrategy));
    }

    @TearDown
    public void stop() {
        requireNonNull(payments).close();
    }

    /** From the first setter to the verdict. */
    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public boolean call() {
        return requireNonNull(payments)
                .next()
                .call(RunningQuery.CALL_TIMEOUT)
                .row()
                .getBoolean(1);
    }

    /** As fast as back-pressure allows. */
    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    public void send() {
        requireNonNull(payments).next().send();
    }
}
