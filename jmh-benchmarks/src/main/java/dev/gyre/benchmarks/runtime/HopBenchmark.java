package dev.gyre.benchmarks.runtime;

import com.lmax.disruptor.Sequence;
import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.Trigger;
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

/** One row's way through the input ring to a stage that only passes it on, until the sender sees that it has arrived. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class HopBenchmark {
    @Param({"spin", "backoff", "block"})
    public String waitStrategy = "";

    private final Gyre gyre = Gyre.create();
    private final Sender sender = gyre.input("numbers", "n BIGINT").sender();
    private final Sequence arrived = new Sequence();
    private long next;

    @Setup
    public void start() {
        gyre.table("numbers")
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("waitStrategy", waitStrategy)
                .foreach(row -> arrived.set(row.getLong(0)))
                .start();
    }

    @TearDown
    public void stop() {
        gyre.close();
    }

    @Benchmark
    public void hop() {
        sender.setLong(0, ++next).send();
        while (arrived.get() != next) {
            Thread.onSpinWait();
        }
    }
}
