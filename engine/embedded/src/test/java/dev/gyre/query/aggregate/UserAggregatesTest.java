package dev.gyre.query.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.Aggregator;
import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructField;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UserAggregatesTest {
    @AutoClose
    final Gyre gyre = Gyre.create();

    record Weighted(double value, long weight) {}

    record Totals(double sum, long weight) {}

    static class WeightedMean implements Aggregator<Weighted, Totals, Double> {
        @Override
        public Totals zero() {
            return new Totals(0, 0);
        }

        @Override
        public Totals reduce(Totals totals, Weighted input) {
            if (input.weight() < 0) {
                throw new IllegalArgumentException("negative weight");
            }
            return new Totals(totals.sum() + input.value() * (double) input.weight(), totals.weight() + input.weight());
        }

        @Override
        public Totals merge(Totals first, Totals second) {
            return new Totals(first.sum() + second.sum(), Math.toIntExact(first.weight() + second.weight()));
        }

        @Override
        public Double finish(Totals totals) {
            return totals.weight() == 0 ? null : totals.sum() / (double) totals.weight();
        }

        @Override
        public boolean commutative() {
            return true;
        }
    }

    abstract static class Listing<T> implements Aggregator<T, List<String>, String> {
        @Override
        public List<String> zero() {
            return List.of();
        }

        @Override
        public List<String> reduce(List<String> seen, T input) {
            return merge(seen, List.of(String.valueOf(input)));
        }

        @Override
        public List<String> merge(List<String> first, List<String> second) {
            return Stream.concat(first.stream(), second.stream()).toList();
        }

        @Override
        public String finish(List<String> seen) {
            return String.join(">", seen);
        }
    }

    static class Trail extends Listing<Long> {}

    static class Unspecified<T> extends Listing<T> {}

    @BeforeEach
    void register() {
        gyre.udf().register("weighted_mean", new WeightedMean());
        gyre.udf().register("Trail", new Trail());
    }

    @Test
    void groupsWithFilterAndDistinct() {
        DataFrame result = gyre.sql("""
                SELECT k, weighted_mean(v, w), trail(w), trail(DISTINCT w) FILTER (WHERE v > 1)
                FROM VALUES ('a', 1, 3), ('a', 5, 1), ('a', 9, NULL), ('a', 5, 1), ('b', NULL, 2) AS t(k, v, w) GROUP BY k""");
        assertThat(result.schema().field(1)).isEqualTo(new StructField("weighted_mean(v, w)", DataType.DOUBLE));
        assertThat(result.collectAsList().stream().map(GroupByTest::values))
                .containsExactly(List.of("a", 2.6, "3>1>null>1", "1>null"), Arrays.asList("b", null, "2", ""));
    }

    @Test
    void worksOverAFrame() {
        List<Row> rows = gyre.sql("SELECT trail(id) OVER (ORDER BY id ROWS 2 PRECEDING) FROM range(5)")
                .collectAsList();
        assertThat(rows).extracting(row -> row.getString(0)).containsExactly("0", "0>1", "0>1>2", "1>2>3", "2>3>4");
    }

    @Test
    void survivesARestartInSlidingWindowsAndDropsOnlyTheRowThatFails() {
        gyre.input("t", "ts TIMESTAMP, v DOUBLE, w BIGINT");
        try (TestDriver driver = TestDriver.of(slidingMeans().option("onError", "drop"))) {
            driver.send("t", Instant.ofEpochSecond(11), 1.0, 3L);
            driver.restart();
            driver.send("t", Instant.ofEpochSecond(12), 100.0, -1L);
            driver.send("t", Instant.ofEpochSecond(12), 5.0, 1L);
            driver.send("t", Instant.ofEpochSecond(20), 0.0, 1L);
            assertThat(GroupByTest.output(driver))
                    .containsExactly(List.of(12L, 1.0), List.of(13L, 2.0), List.of(14L, 2.0), List.of(15L, 5.0));
        }
    }

    @Test
    void failedMergeFailsTheResultsThatRestOnIt() {
        gyre.input("t", "ts TIMESTAMP, v DOUBLE, w BIGINT");
        try (TestDriver driver = TestDriver.of(slidingMeans().option("onError", "drop"))) {
            driver.send("t", Instant.ofEpochSecond(11), 1.0, 1L << 40);
            driver.send("t", Instant.ofEpochSecond(12), 5.0, 1L);
            driver.send("t", Instant.ofEpochSecond(20), 0.0, 1L);
            assertThat(GroupByTest.output(driver)).containsExactly(List.of(12L, 1.0), List.of(15L, 5.0));
        }
    }

    @Test
    void misuseIsExplained() {
        assertThatThrownBy(() -> gyre.sql("SELECT weighted_mean(1, -1)").collectAsList())
                .hasMessageContainingAll("FAILED_EXECUTE_UDF", "reduce", "negative weight", "weighted_mean(1, -1)")
                .hasRootCauseInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> gyre.sql("SELECT weighted_mean(1)")).hasMessageContaining("takes 2 arguments");
        assertThatThrownBy(() -> gyre.udf().register("any_list", new Unspecified<Long>()))
                .hasMessageContaining("ENCODER_NOT_FOUND");
    }

    private DataStreamWriter slidingMeans() {
        return gyre.sql("""
                        SELECT unix_seconds(window.end), weighted_mean(v, w) FROM t WATERMARK ts DELAY OF INTERVAL 0 SECONDS
                        GROUP BY window(ts, '3 seconds', '1 second')""").writeStream().trigger(Trigger.continuous("1 second"));
    }
}
