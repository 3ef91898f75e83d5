package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shared parts, failing rows and calls, across the operators of one query. */
class GraphTest {
    @AutoClose
    private final Gyre gyre = Gyre.create();

    @BeforeEach
    void declare() {
        Event.input(gyre, "a", "INT", 0);
        Event.input(gyre, "b", "INT", 0);
    }

    private static DataStreamWriter continuous(DataFrame query) {
        return query.writeStream().trigger(Trigger.continuous("1 second"));
    }

    private static String send(TestDriver driver, String input, int id, int key, long second) {
        new Event(id, key, second).sendTo(driver, input);
        return driver.output().toString();
    }

    @Test
    void aPartThatTwoOutputsShareIsComputedOnce() {
        AtomicInteger calls = new AtomicInteger();
        gyre.udf().register("score", (Integer id) -> id + calls.incrementAndGet(), DataType.INT);
        gyre.sql("SELECT key, score(id) AS score FROM a")
                .dropDuplicates("score")
                .createOrReplaceTempView("scored");
        List<String> totals = new ArrayList<>();
        DataStreamWriter second = gyre.sql("SELECT key, sum(score) FROM scored GROUP BY key")
                .writeStream()
                .outputMode("update")
                .foreach(row -> totals.add(row.toString()));
        try (TestDriver driver = TestDriver.of(continuous(gyre.sql("SELECT score FROM scored WHERE score > 15"))
                .alsoTo(second))) {
            assertThat(send(driver, "a", 10, 1, 1) + send(driver, "a", 20, 1, 2))
                    .isEqualTo("[][[22]]");
            assertThat(totals).containsExactly("[1, 11]", "[1, 33]");
            assertThat(driver.query().explanation()).containsOnlyOnce("Deduplicate");
        }
    }

    @Test
    void aFailedRowKeepsItsEffectOnEarlierOperators() {
        gyre.table("a").dropDuplicates("key").createOrReplaceTempView("once");
        try (TestDriver driver =
                TestDriver.of(continuous(gyre.sql("SELECT 10 div id FROM once")).option("onError", "drop"))) {
            assertThat(send(driver, "a", 0, 1, 1) + send(driver, "a", 5, 1, 2) + send(driver, "a", 2, 2, 3))
                    .isEqualTo("[][][[5]]");
        }
    }

    @Test
    void aRowOnWhichAJoinFailsLeavesNoTraceInIt() {
        DataFrame join = gyre.sql(
                "SELECT a.id, b.id FROM a LEFT JOIN b ON a.key = b.key AND b.ts BETWEEN a.ts AND a.ts + INTERVAL 9 SECONDS AND 10 div (a.id - b.id) <> 99");
        try (TestDriver driver = TestDriver.of(continuous(join).option("onError", "drop"))) {
            send(driver, "a", 1, 1, 1);
            send(driver, "a", 2, 1, 2);
            assertThat(send(driver, "b", 1, 1, 5) + send(driver, "a", 3, 1, 3)).isEqualTo("[][]");
            send(driver, "a", 4, 2, 60);
            assertThat(send(driver, "b", 5, 3, 60)).isEqualTo("[[1, null], [2, null], [3, null]]");
        }
    }

    @Test
    void aFailureAfterAnOperatorDoesNotCutItsEmissionShort() {
        DataFrame query = gyre.sql("SELECT 12 div n FROM (SELECT explode(array(id, 0, key)) AS n FROM a)");
        try (TestDriver driver = TestDriver.of(continuous(query).option("onError", "drop"))) {
            assertThat(send(driver, "a", 3, 4, 1)).isEqualTo("[[4], [3]]");
        }
    }

    @Test
    void aCallGetsItsOwnUpdateAndNothingThatTheWatermarkReleased() {
        DataFrame join = gyre.sql(
                "SELECT a.id, b.id FROM a LEFT JOIN b ON a.key = b.key AND b.ts BETWEEN a.ts AND a.ts + INTERVAL 9 SECONDS");
        try (TestDriver driver = TestDriver.of(join)) {
            send(driver, "a", 1, 1, 1);
            send(driver, "a", 2, 2, 60);
            assertThat(driver.call("b_input", 3, 2, Event.START.plusSeconds(61)).rows())
                    .hasToString("[[2, 3]]");
            assertThat(driver.output()).hasToString("[[2, 3], [1, null]]");
        }
        try (TestDriver driver = TestDriver.of(
                continuous(gyre.sql("SELECT key, count(*) FROM a GROUP BY key")).outputMode("update"))) {
            assertThat(driver.call("a_input", 1, 7, Event.START).rows()).hasToString("[[7, 1]]");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SELECT count(*) FROM a GROUP BY window(ts, '1 minute') | append | only when the watermark has passed",
                "SELECT key, count(*) FROM a GROUP BY key ORDER BY key | complete | once an epoch"
            })
    void aQueryThatHoldsRowsBackCannotBeCalled(String sql, String mode, String reason) {
        try (TestDriver driver = TestDriver.of(continuous(gyre.sql(sql)).outputMode(mode))) {
            assertThatThrownBy(() -> driver.call("a_input", 1, 1, Event.START)).hasMessageContaining(reason);
        }
    }

    @Test
    void aRunOfFiltersAndProjectionsIsOneOperator() {
        gyre.input("plain", "x INT, y INT");
        String explained = gyre.sql("SELECT z + z, z FROM (SELECT x * y AS z FROM plain WHERE x > 0) WHERE z < 9")
                .writeStream()
                .format("memory")
                .queryName("explained")
                .explain();
        assertThat(explained.lines().filter(line -> line.contains("Filter") || line.contains("Project")))
                .hasSize(1);
    }

    @Test
    void aSecondWatermarkOnTheSameRowsIsRefused() {
        assertThatThrownBy(() -> TestDriver.of(
                        gyre.table("a").withWatermark("ts", "1 hour").dropDuplicates("ts")))
                .hasMessageContaining("SECOND_WATERMARK");
    }
}
