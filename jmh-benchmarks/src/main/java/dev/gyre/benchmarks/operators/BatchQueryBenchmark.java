package dev.gyre.benchmarks.operators;

import dev.gyre.engine.internal.optimizer.Optimizer;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.BatchRunner;
import dev.gyre.operators.internal.Settings;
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
import org.openjdk.jmh.annotations.Warmup;

/** Whole batch queries in 256 MB of heap. Ten times the rows should take about ten times as long. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 2)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init")
public class BatchQueryBenchmark {
    /** A query over a table {@code t} of numbers. */
    public enum Query {
        SORT("SELECT id FROM t ORDER BY hash(id)"),
        TOP_TEN("SELECT id FROM t ORDER BY hash(id) LIMIT 10"),
        FULL_JOIN("SELECT * FROM t l FULL JOIN t r ON l.id = r.id + 5"),
        /** Each row is expanded to four. */
        CUBE("SELECT count(*) FROM t GROUP BY CUBE (id % 10, id % 7)");

        private final String sql;

        Query(String sql) {
            this.sql = sql;
        }
    }

    @Param
    public Query query;

    @Param({"300000", "3000000"})
    public int rows;

    private Plan plan;
    private long emitted;

    @Setup
    public void plan() {
        plan = Optimizer.optimize(
                DataflowRun.analyze("WITH t AS (SELECT id FROM range(%d)) %s".formatted(rows, query.sql)),
                Settings.DEFAULT);
    }

    @Benchmark
    public long run() {
        BatchRunner.run(plan, Settings.DEFAULT, row -> emitted++);
        return emitted;
    }
}
