package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code idleTimeout}, {@code maxFutureSkew} and {@code stateTtl}, under both kinds of trigger. */
class EventTimeOptionsTest {
    private static final Instant NOW = Event.START.plus(Duration.ofDays(1));

    @AutoClose
    private final Gyre gyre = Gyre.create();

    @BeforeEach
    void declare() {
        Event.input(gyre, "a", "INT", 0);
        Event.input(gyre, "b", "INT", 0);
    }

    private DataStreamWriter query(String sql, boolean continuous) {
        DataStreamWriter writer = gyre.sql(sql).writeStream();
        return continuous ? writer.trigger(Trigger.continuous("1 second")) : writer;
    }

    /** The second at which each closed minute starts, and its rows. */
    private DataStreamWriter minutes(String from, boolean continuous) {
        return query(
                "SELECT CAST(window.start AS BIGINT) - %d, count(*) FROM %s GROUP BY window(ts, '1 minute')"
                        .formatted(Event.START.getEpochSecond(), from),
                continuous);
    }

    private static String send(TestDriver driver, String input, long second) {
        new Event((int) second, 1, second).sendTo(driver, input);
        return driver.output().toString();
    }

    private static String pass(TestDriver driver, long seconds) {
        return driver.advanceClock(Duration.ofSeconds(seconds)).output().toString();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSilentInputStopsHoldingTheWatermarkBack(boolean continuous) {
        DataStreamWriter query = minutes("(SELECT * FROM a UNION ALL SELECT * FROM b)", continuous)
                .option("idleTimeout", "30 seconds");
        try (TestDriver driver = TestDriver.of(query, NOW)) {
            send(driver, "a", 10);
            pass(driver, 20);
            assertThat(send(driver, "a", 70)).isEqualTo("[]");
            assertThat(driver.processAllAvailable().query().lastProgress().watermarkHeldBy())
                    .contains("b_input");
            assertThat(pass(driver, 15)).isEqualTo("[[0, 1]]");

            send(driver, "b", 80);
            assertThat(send(driver, "a", 130)).as("b counts again").isEqualTo("[]");
            assertThat(send(driver, "b", 125)).isEqualTo("[[60, 2]]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whenAllAreSilentTheWatermarkKeepsPaceWithTheClock(boolean continuous) {
        try (TestDriver driver = TestDriver.of(minutes("a", continuous).option("idleTimeout", "10 seconds"), NOW)) {
            send(driver, "a", 10);
            assertThat(pass(driver, 45)).isEqualTo("[]");
            assertThat(pass(driver.crash(), 10)).isEqualTo("[[0, 1]]");
            send(driver, "a", 100);
            assertThat(send(driver, "a", 121))
                    .as("a day behind the clock, and not late")
                    .isEqualTo("[[60, 1]]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theTimeWithoutAQueryIsNoSilence(boolean continuous) {
        try (TestDriver driver = TestDriver.of(minutes("a", continuous).option("idleTimeout", "10 seconds"), NOW)) {
            send(driver, "a", 10);
            driver.query().stop();
            pass(driver, 3600);
            assertThat(pass(driver.restart(), 1) + send(driver, "a", 20)).isEqualTo("[][]");
            assertThat(send(driver.crash(), "a", 70)).isEqualTo("[[0, 2]]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowFromTheFutureCountsButMovesNoWatermark(boolean continuous) {
        try (TestDriver driver = TestDriver.of(minutes("a", continuous), Event.START)) {
            send(driver, "a", 10);
            assertThat(send(driver, "a", 600)).isEqualTo("[]");
            send(driver, "a", 20);
            pass(driver, 700);
            assertThat(send(driver, "a", 660)).isEqualTo("[[0, 2], [600, 1]]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartLowersAWatermarkThatABadRowThrewAhead(boolean continuous) {
        gyre.table("a").dropDuplicates("id", "ts").createOrReplaceTempView("once");
        try (TestDriver driver = TestDriver.of(minutes("once", continuous).option("maxFutureSkew", "off"), NOW)) {
            send(driver, "a", 70);
            assertThat(send(driver, "a", 1_000_000_000)).isEqualTo("[[60, 1]]");
            send(driver, "a", 130);
            assertThat(driver.processAllAvailable().query().recentProgress().stream()
                            .mapToLong(
                                    progress -> progress.stateOperators().get(0).numRowsDroppedByWatermark())
                            .sum())
                    .isEqualTo(1);

            driver.restart(minutes("once", continuous).option("maxFutureSkew", "1 hour"));
            send(driver, "a", 50);
            send(driver, "a", 140);
            send(driver, "a", 140);
            assertThat(send(driver.crash(), "a", 190)).isEqualTo("[[120, 1]]");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTtlEndsTheWaitOfAJoinWithoutBounds(boolean continuous) {
        String join = "SELECT a.id, b.id FROM a JOIN b USING (key)";
        assertThat(query(join, continuous)
                        .format("memory")
                        .queryName("explained")
                        .explain())
                .contains("can only grow");
        try (TestDriver driver = TestDriver.of(query(join, continuous).option("stateTtl", "30 seconds"), NOW)) {
            assertThat(driver.query().explanation()).doesNotContain("can only grow");
            send(driver, "a", 10);
            assertThat(send(driver, "a", 50) + send(driver, "b", 39)).isEqualTo("[][[10, 39], [50, 39]]");
            assertThat(send(driver, "b", 40)).isEqualTo("[[10, 40], [50, 40]]");
            assertThat(send(driver, "b", 41)).isEqualTo("[[50, 41]]");
        }
    }

    @Test
    void aRestartKeepsEachInputsOwnWatermark() {
        try (TestDriver driver = TestDriver.of(minutes("(SELECT * FROM a UNION ALL SELECT * FROM b)", false), NOW)) {
            send(driver, "b", 10);
            send(driver, "a", 500);
            assertThat(send(driver.restart(), "b", 70)).isEqualTo("[[0, 1]]");
        }
    }

    @Test
    void windowsCanWaitForTheEpochAndExplainSaysSo() {
        try (TestDriver driver = TestDriver.of(minutes("a", true).option("windowMode", "microBatch"), NOW)) {
            assertThat(driver.query().explanation()).contains("micro-batch fallback", "windowMode");
            assertThat(send(driver, "a", 10) + send(driver, "a", 70)).isEqualTo("[][]");
            assertThat(pass(driver, 1)).isEqualTo("[[0, 1]]");
        }
    }
}
