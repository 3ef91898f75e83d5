package dev.gyre.benchmarks.state;

import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** How long the row's thread is held, in percentiles. None of them should grow with the keys. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
@SuppressWarnings("NullAway.Init")
public class PauseBenchmark {
    @Param({"100000", "10000000"})
    public int keys;

    private Counts counts;

    /** The rows between two barriers, which are not timed. */
    @State(Scope.Thread)
    public static class Rows {
        @Setup(Level.Invocation)
        public void send(PauseBenchmark benchmark) {
            for (int row = 0; row < 10_000; row++) {
                benchmark.counts.add(benchmark.counts.randomKey(benchmark.keys));
            }
        }
    }

    @Setup
    public void fill() {
        counts = new Counts(MemoryBudget.unlimited(), keys);
    }

    @Benchmark
    public void barrier(Rows sent) {
        counts.store.snapshot().close();
    }

    @TearDown
    public void close() {
        counts.close();
    }
}
