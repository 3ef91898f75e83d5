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
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Whole runs on one key whose frame holds every row. Ten times the rows should take about ten times as long. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2)
@Measurement(iterations = 3)
public class OverScaleBenchmark {
    @Param({"300000", "3000000"})
    public int rows;

    @Benchmark
    public long stream() {
        try (OverRun run = new OverRun(OverRun.Query.HOT_3M)) {
            long checksum = 0;
            for (int i = 0; i < rows; i++) {
                checksum = run.sendRow();
            }
            return checksum;
        }
    }

    @Benchmark
    public long batch() {
        try (OverRun run = new OverRun(OverRun.Query.HOT_3M)) {
            return run.runBatch(rows);
        }
    }
}
