package dev.gyre.query.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What GROUP BY does on streams beyond Spark, whose part the recorded cases hold. */
class GroupByTest {
    private static final String PAYMENTS = " FROM payments WATERMARK ts DELAY OF INTERVAL 0 SECONDS ";

    @AutoClose
    final Gyre gyre = Gyre.create();

    @BeforeEach
    void declareInput() {
        gyre.input("payments", "ts TIMESTAMP, card STRING, amount BIGINT");
    }

    @Test
    void callIsAnsweredWithItsGroupAndAFailedOneLeavesNoTrace() {
        try (TestDriver driver = TestDriver.of(updating("SELECT count(*), sum(amount) FROM payments GROUP BY card"))) {
            assertThat(values(driver.call("payments", at(1), "a", 5L).row())).containsExactly(1L, 5L);
            assertThatThrownBy(() ->
                            driver.call("payments", at(2), "a", Long.MAX_VALUE).row())
                    .hasMessageContaining("ARITHMETIC_OVERFLOW");
            driver.crash();
            assertThat(values(driver.call("payments", at(3), "a", 1L).row())).containsExactly(2L, 6L);
        }
    }

    @Test
    void singleGroupIsEmittedForRowsButNotForTicksOrEpochs() {
        try (TestDriver driver = TestDriver.of(updating("SELECT count(*) FROM payments WHERE amount > 1"))) {
            driver.send("payments", at(1), "a", 5L)
                    .advanceClock(Duration.ofSeconds(5))
                    .send("payments", at(2), "a", 0L);
            driver.advanceClock(Duration.ofSeconds(5)).restart();
            assertThat(output(driver)).containsExactly(List.of(1L), List.of(1L));
        }
    }

    @Test
    void idleGroupsExpireByEventTime() {
        DataStreamWriter query = updating("SELECT card, count(*)" + PAYMENTS + "GROUP BY card");
        assertThat(query.explain()).contains("can only grow");
        assertThat(query.option("stateTtl", "1 minute").explain())
                .contains("stateTtl")
                .doesNotContain("can only grow");
        try (TestDriver driver = TestDriver.of(query)) {
            driver.send("payments", at(10), "idle", 1L)
                    .send("payments", at(11), "busy", 1L)
                    .send("payments", at(70), "other", 1L);
            driver.restart().output();
            driver.send("payments", at(70), "idle", 1L).send("payments", at(70), "busy", 1L);
            assertThat(output(driver)).containsExactly(List.of("idle", 1L), List.of("busy", 2L));
        }
    }

    @Test
    void changedQueryKeepsTheAggregatesThatStay() {
        String window = PAYMENTS + "GROUP BY card, window(ts, '1 minute')";
        try (TestDriver driver = TestDriver.of(continuous("SELECT count(*), avg(amount)" + window))) {
            driver.send("payments", at(1), "a", 10L);
            driver.restart(continuous("SELECT max(amount), mean(amount) AS usual" + window));
            driver.send("payments", at(2), "a", 2L).send("payments", at(60), "a", 0L);
            assertThat(output(driver)).containsExactly(List.of(2L, 6.0));
            assertThatThrownBy(() ->
                            driver.restart(continuous("SELECT max(amount)" + window.replace("1 minute", "2 minutes"))))
                    .isInstanceOf(GyreException.class)
                    .hasMessageContainingAll("windows of 1 minute", "windows of 2 minutes");
        }
    }

    @Test
    void windowsCanWaitForTheEpoch() {
        DataStreamWriter query = updating("SELECT count(*)" + PAYMENTS + "GROUP BY window(ts, '3 minutes', '1 minute')")
                .option("windowMode", "microBatch");
        assertThat(query.explain()).contains("once an epoch");
        try (TestDriver driver = TestDriver.of(query)) {
            driver.send("payments", at(1), "a", 1L)
                    .send("payments", at(2), "a", 1L)
                    .advanceClock(Duration.ofSeconds(2));
            assertThat(output(driver)).containsExactly(List.of(2L), List.of(2L), List.of(2L));
        }
    }

    @Test
    void sessionsNeedNoKey() {
        try (TestDriver driver =
                TestDriver.of(continuous("SELECT count(*)" + PAYMENTS + "GROUP BY session_window(ts, '10 seconds')"))) {
            driver.send("payments", at(1), "a", 1L)
                    .send("payments", at(9), "b", 1L)
                    .send("payments", at(30), "a", 1L);
            assertThat(output(driver)).containsExactly(List.of(2L));
        }
    }

    @Test
    void tooManyWindowsForARowAreRefusedBeforeAnyRow() {
        String sql =
                "SELECT count(*) FROM VALUES (TIMESTAMP'2025-01-01') AS t(ts) GROUP BY window(ts, '1 day', '5 seconds')";
        assertThatThrownBy(() -> gyre.sql(sql).count()).hasMessageContainingAll("17280", "gyre.maxWindowsPerRow");
        try (Gyre generous =
                Gyre.builder().config("gyre.maxWindowsPerRow", "20000").create()) {
            assertThat(generous.sql(sql).count()).isEqualTo(17_280);
        }
    }

    private DataStreamWriter continuous(String sql) {
        return gyre.sql(sql).writeStream().trigger(Trigger.continuous("1 second"));
    }

    private DataStreamWriter updating(String sql) {
        return continuous(sql).outputMode("update");
    }

    private static Instant at(long second) {
        return Instant.ofEpochSecond(second);
    }

    static List<List<Object>> output(TestDriver driver) {
        return driver.output().stream().map(GroupByTest::values).toList();
    }

    static List<Object> values(Row row) {
        return IntStream.range(0, row.schema().size()).mapToObj(row::get).toList();
    }
}
