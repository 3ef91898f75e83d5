package dev.gyre.benchmarks.operators;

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

/** One micro-batch from empty state, in which nothing expires. Ten times the rows should take ten times as long. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 2)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init")
public class BacklogBenchmark {
    @Param
    public DataflowRun.Query query;

    @Param({"300000", "3000000"})
    public int rows;

    private DataflowRun run;

    @Setup(Level.Iteration)
    public void open() {
        run = new DataflowRun(query, false);
    }

    @Benchmark
    public long batch() {
        long emitted = 0;
        for (int i = 0; i < rows; i++) {
            emitted = run.sendRow();
        }
        do {
            run.dataflow().endBatch();
        } while (run.dataflow().needsAnotherBatch());
        return emitted;
    }

    @TearDown(Level.Iteration)
    public void close() {
        run.close();
    }
}
