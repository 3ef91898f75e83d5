package dev.gyre.benchmarks.runtime;

import dev.gyre.Sender;
import java.io.IOException;
import java.util.Map;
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

/** The {@link ProductionQuery}, with 30 days of payments in its state before it is measured. */
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgsAppend = {Flags.OPENS, Flags.EXPORTS})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init")
public class ProductionBenchmark {
    @Param("500000")
    public int monthlyRows;

    /** How many times the budget for memory the state's records take, or 0 for the default budget, which holds them all. */
    @Param({"0", "4"})
    public int stateToBudget;

    @Param("inline")
    public String execution;

    @Param("1")
    public String parallelism;

    private RunningQuery running;
    private ProductionQuery payments;
    private Sender sender;

    @Setup
    public void fill() throws IOException {
        Map<String, String> options = Map.of("execution", execution, "parallelism", parallelism);
        running = new RunningQuery();
        payments = new ProductionQuery(monthlyRows);
        sender = payments.start(running, options);
        for (int row = 0; row < monthlyRows; row++) {
            payments.next(sender).send();
        }
        if (stateToBudget > 0) {
            running.limitState(running.stateBytes() / stateToBudget);
            sender = payments.start(running, options);
        }
    }

    /** From the first setter to the score. */
    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public int call() {
        return payments.next(sender).call(RunningQuery.CALL_TIMEOUT).row().getInt(1);
    }

    /** As fast as back-pressure allows. */
    @Benchmark
    public void send() {
        payments.next(sender).send();
    }

    @TearDown
    public void stop() {
        running.close();
    }
}
