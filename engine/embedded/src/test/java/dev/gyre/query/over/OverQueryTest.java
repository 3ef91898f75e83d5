package dev.gyre.query.over;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Reply;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streaming windows as a user meets them: refusals, warnings, late calls and changed queries. */
class OverQueryTest {
    private static final Instant NOON = Instant.parse("2025-03-03T12:00:00Z");
    private static final String RECENT = "(PARTITION BY card ORDER BY ts RANGE INTERVAL 10 MINUTES PRECEDING)";

    private final Gyre gyre =
            Gyre.builder().config("spark.sql.session.timeZone", "Europe/London").create();

    @BeforeEach
    void declare() {
        gyre.input("payments", "card STRING, amount INT, ts TIMESTAMP");
    }

    @AfterEach
    void close() {
        gyre.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lead(amount) OVER (ORDER BY ts)                                           | with lag
            lag(amount, -1) OVER (ORDER BY ts)                                        | with lag
            ntile(4) OVER (ORDER BY ts)                                               | Use row_number
            sum(amount) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)   | End its frame at CURRENT ROW
            sum(amount) OVER (PARTITION BY card)                                      | Write ORDER BY ts.
            sum(amount) OVER (ORDER BY ts DESC)                                       | ordered by ts DESC
            sum(amount) OVER (ORDER BY amount)                                        | Write ORDER BY ts.
            sum(amount) OVER (ORDER BY ts, amount)                                    | order of their arrival
            """)
    void whatCannotBeStreamedIsRefusedWithACure(String call, String cure) {
        assertThatThrownBy(() -> TestDriver.of(select(call)))
                .hasMessageContaining("NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING")
                .hasMessageContaining(cure);
    }

    @Test
    void aLateRowIsAnsweredAndMarkedAndANullTimeIsAlone() {
        try (TestDriver driver = TestDriver.of(select("sum(amount) OVER " + RECENT))) {
            driver.send("payments", "a", 1, minute(0))
                    .send("payments", "a", 2, minute(4))
                    .send("payments", "a", 4, minute(12));

            Reply late = driver.call("payments", "a", 8, minute(5));
            assertThat(late.isLate()).isTrue();
            assertThat(late.row().getLong(0)).as("without the row that expired").isEqualTo(2 + 8);

            assertThat(driver.call("payments", "a", 16, null).row().getLong(0)).isEqualTo(16);
            assertThat(driver.call("payments", "a", 32, minute(12)).row().getLong(0))
                    .isEqualTo(2 + 8 + 4 + 32);
        }
    }

    @Test
    void aChangedQueryKeepsItsFeaturesAndStartsANewOneEmpty() {
        try (TestDriver driver = TestDriver.of(select("sum(amount) OVER " + RECENT + ", max(amount) OVER " + RECENT))) {
            driver.send("payments", "a", 5, minute(0)).output();

            driver.restart(select("count(*) OVER " + RECENT + ", sum(amount) OVER " + RECENT))
                    .send("payments", "a", 1, minute(1));
            assertThat(values(driver)).containsExactly(List.of(1L, 6L));

            driver.restart(select("sum(amount) OVER " + RECENT + ", max(amount) OVER " + RECENT))
                    .send("payments", "a", 0, minute(2));
            assertThat(values(driver)).containsExactly(List.of(6L, 0));
        }
    }

    @Test
    void aTimeToLiveForgetsAnIdleKey() {
        try (TestDriver driver = TestDriver.of(
                select("row_number() OVER (PARTITION BY card ORDER BY ts)").option("stateTtl", "1 hour"))) {
            driver.send("payments", "a", 1, minute(0))
                    .send("payments", "b", 1, minute(59))
                    .send("payments", "a", 1, minute(59));
            driver.send("payments", "c", 1, minute(120)).send("payments", "a", 1, minute(120));

            assertThat(values(driver)).containsExactly(List.of(1), List.of(1), List.of(2), List.of(1), List.of(1));
        }
    }

    @Test
    void aDayGoesByTheSessionsCalendarAsInABatch() {
        String counts = "count(*) OVER (ORDER BY ts RANGE INTERVAL 1 DAY PRECEDING)";
        Instant before = Instant.parse("2025-03-29T11:30:00Z");
        Instant after = Instant.parse("2025-03-30T11:00:00Z");
        try (TestDriver driver = TestDriver.of(select(counts))) {
            driver.send("payments", "a", 1, before).send("payments", "a", 1, after);

            assertThat(values(driver))
                    .containsExactly(List.of(1L), List.of(1L))
                    .isEqualTo(gyre
                            .sql("SELECT %s FROM VALUES (TIMESTAMP '%s'), (TIMESTAMP '%s') AS t(ts)"
                                    .formatted(counts, before, after))
                            .collectAsList()
                            .stream()
                            .map(Row::toList)
                            .toList());
        }
    }

    @Test
    void aFilterShieldsAnArgumentThatWouldFail() {
        String calls =
                "sum(8 div amount) FILTER (WHERE amount <> 0) OVER %s, count(DISTINCT 8 div amount) FILTER (WHERE amount <> 0) OVER %1$s";
        try (TestDriver driver = TestDriver.of(select(calls.formatted(RECENT)))) {
            IntStream.range(0, 300).forEach(i -> driver.send("payments", "a", i % 3, NOON.plusSeconds(i)));

            assertThat(values(driver)).last().isEqualTo(List.of(1_200L, 2L));
        }
    }

    private DataStreamWriter select(String calls) {
        return gyre.sql("SELECT " + calls + " FROM payments WATERMARK ts DELAY OF INTERVAL 0 SECONDS")
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .option("maxFutureSkew", "off");
    }

    private static Instant minute(long minutes) {
        return NOON.plusSeconds(60 * minutes);
    }

    private static List<List<Object>> values(TestDriver driver) {
        return driver.output().stream().map(Row::toList).toList();
    }
}
