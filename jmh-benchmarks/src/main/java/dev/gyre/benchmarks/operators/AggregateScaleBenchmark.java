package dev.gyre.benchmarks.operators;

import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Whole runs from empty state, in 256 MB of heap and 256 MB of state. Ten times the rows should take ten times as long. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 1)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init")
public class AggregateScaleBenchmark {
    private static final long STATE_BYTES = 256L << 20;

    @Param({"EVERY_KEY_NEW", "TUMBLING", "SLIDING_60", "SESSIONS"})
    public AggregateRun.Query query;

    @Param({"2000000", "20000000"})
    public int rows;

    @Benchmark
    public long run() {
        try (AggregateRun run = new AggregateRun(query, new MemoryBudget(STATE_BYTES, Long.MAX_VALUE))) {
            long emitted = 0;
            for (int i = 0; i < rows; i++) {
                emitted = run.sendRow();
            }
            return emitted;
        }
    }
}
