package dev.gyre.benchmarks.operators;

import java.util.concurrent.TimeUnit;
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

/** One row through a join, a deduplication or a smaller operator, under the continuous trigger. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init")
public class DataflowBenchmark {
    @Param
    public DataflowRun.Query query;

    private DataflowRun run;

    @Setup
    public void open() {
        run = new DataflowRun(query, true);
    }

    @Benchmark
    public long row() {
        long emitted = run.sendRow();
        run.dataflow().endRow();
        return emitted;
    }

    @TearDown
    public void close() {
        run.close();
    }
}
