package dev.gyre.benchmarks.runtime;

import java.io.IOException;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Whole queries as fast as back-pressure allows. With {@code -prof gc} it gives the bytes that all threads allocate for a row. */
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgsAppend = {Flags.OPENS, Flags.EXPORTS})
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init")
public class QueryBenchmark {
    @Param
    public Scenario scenario;

    @Param({"BIGINT", "STRING"})
    public String card;

    @Param("1")
    public String parallelism;

    /** Whether the JVM has first run other queries of every kind, whose classes the JIT has met. */
    @Param("false")
    public boolean neighbours;

    private Payments payments;

    @Setup
    public void start() throws IOException {
        if (neighbours) {
            Neighbours.run();
        }
        payments = new Payments(scenario, card, Map.of("parallelism", parallelism));
    }

    @Benchmark
    public void send() {
        payments.next().send();
    }

    @TearDown
    public void stop() {
        payments.close();
    }
}
