package dev.gyre.benchmarks.state;

import dev.gyre.checkpoint.internal.state.SegmentedTable;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The whole life of a record that time removes, with 100,000 of them alive and no idle moment for housekeeping. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init")
public class TimeBenchmark {
    private static final int ALIVE = 100_000;

    private StateStore store;
    private StateTable table;
    private StateCursor record;
    private SegmentedTable windows;
    private StateCursor window;
    private TimerQueue timers;
    private long now;

    @Setup
    public void open() {
        store = new StateStore();
        table = store.table("seen");
        record = table.cursor();
        windows = store.segments("windows");
        window = windows.cursor();
        timers = store.timers("timers");
    }

    @Benchmark
    public void createAndExpire() {
        record.findOrCreate(++now, 0);
        record.expireAt(now + ALIVE);
        table.expireUpTo(now);
    }

    @Benchmark
    public long createScanAndDrop() {
        long time = now / ALIVE;
        windows.open(time, window);
        window.findOrCreate(now, Long.BYTES);
        long total = Counts.increment(window);
        if (++now % ALIVE == 0) {
            for (window.scan(); window.next(); ) {
                total += window.value().getLong(0);
            }
            windows.drop(time);
        }
        return total;
    }

    @Benchmark
    public boolean scheduleAndFire() {
        timers.schedule(++now + ALIVE, now);
        return timers.poll(now);
    }

    @TearDown
    public void close() {
        store.close();
    }
}
