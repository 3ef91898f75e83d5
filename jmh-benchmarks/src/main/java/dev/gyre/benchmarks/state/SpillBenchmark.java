package dev.gyre.benchmarks.state;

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

/** Counts each key once and reads all the counts in order, with 256 MiB of heap and 256 MiB of memory for state. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class SpillBenchmark {
    @Param({"2000000", "20000000"})
    public int keys;

    @Benchmark
    public long countAndScan() {
        try (Counts counts = new Counts(new MemoryBudget(256L << 20, Long.MAX_VALUE), keys)) {
            long total = 0;
            for (counts.cursor.scan(); counts.cursor.next(); ) {
                total += counts.cursor.value().getLong(0);
            }
            return total;
        }
    }
}
