package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a restart with another query keeps, and what it refuses. */
class ChangedQueryTest {
    private static final String TOTALS = "SELECT key, count(*) AS n FROM a GROUP BY key";

    @AutoClose
    private final Gyre gyre = Gyre.create();

    @BeforeEach
    void declare() {
        Event.input(gyre, "a", "INT", 0);
        Event.input(gyre, "b", "INT", 0);
    }

    private DataStreamWriter query(String sql, String mode) {
        return gyre.sql(sql).writeStream().outputMode(mode).trigger(Trigger.continuous("1 second"));
    }

    private DataStreamWriter updates(String sql) {
        return query(sql, "update");
    }

    private static String send(TestDriver driver, String input, int id, long second) {
        new Event(id, 1, second).sendTo(driver, input);
        return driver.output().toString();
    }

    @Test
    void newFiltersProjectionsAndNamesKeepTheState() {
        try (TestDriver driver = TestDriver.of(updates(TOTALS))) {
            send(driver, "a", 1, 1);
            driver.crash(
                    updates(
                            "SELECT count(*) * 10, k FROM (SELECT ts, key AS k, id FROM a WHERE id > 0) GROUP BY k HAVING count(*) < 9"));
            assertThat(send(driver, "a", 2, 2)).isEqualTo("[[20, 1]]");
        }
    }

    @Test
    void aNewAggregateStartsEmptyBesideTheOthers() {
        try (TestDriver driver = TestDriver.of(updates(TOTALS))) {
            send(driver, "a", 1, 1);
            driver.restart(updates("SELECT key, sum(id), count(*) FROM a GROUP BY key"));
            assertThat(send(driver, "a", 2, 2)).isEqualTo("[[1, 2, 2]]");
        }
    }

    @Test
    void theStateOfARemovedOperatorDoesNotComeBack() {
        try (TestDriver driver = TestDriver.of(updates(TOTALS))) {
            send(driver, "a", 1, 1);
            driver.restart(updates("SELECT key FROM a"));
            send(driver, "a", 2, 2);
            assertThat(send(driver.restart(updates(TOTALS)), "a", 3, 3)).isEqualTo("[[1, 1]]");
        }
    }

    @Test
    void operatorsThatAreAlikeAreToldApartByTheirInput() {
        String small = "SELECT 'small', count(*) FROM a WHERE id < 10 GROUP BY key";
        String large = "SELECT 'large', count(*) FROM a WHERE id >= 10 GROUP BY key";
        try (TestDriver driver = TestDriver.of(updates(small + " UNION ALL " + large))) {
            send(driver, "a", 1, 1);
            send(driver, "a", 11, 2);
            send(driver, "a", 12, 3);
            assertThat(send(driver.restart(updates(large + " UNION ALL " + small)), "a", 2, 4))
                    .isEqualTo("[[small, 2]]");
            assertThatThrownBy(() -> driver.restart(updates(large.replace("10", "5"))))
                    .hasMessageContaining("nothing says which state is whose");
            assertThat(send(driver.restart(updates(large)), "a", 13, 5)).isEqualTo("[[large, 3]]");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "SELECT count(*) FROM a GROUP BY key | SELECT count(*) FROM a GROUP BY id | to (id INT)",
                "SELECT count(*) FROM a GROUP BY key | SELECT count(*) FROM a GROUP BY CAST(key AS BIGINT) | BIGINT",
                "SELECT count(*) FROM a GROUP BY window(ts, '1 minute') | SELECT count(*) FROM a GROUP BY window(ts, '2 minutes') | 2 minutes",
                "SELECT a.id FROM a JOIN b ON a.key = b.key | SELECT a.id FROM a JOIN b ON a.key = b.id | right keys",
                "SELECT a.id FROM a JOIN b USING (ts) | SELECT a.id FROM a SEMI JOIN b USING (ts) | from inner to semi"
            })
    void aChangeThatTheStateCannotFollowIsNamedAndHarmsNothing(String before, String after, String difference) {
        try (TestDriver driver = TestDriver.of(updates(before))) {
            send(driver, "a", 1, 1);
            assertThatThrownBy(() -> driver.restart(updates(after)))
                    .isInstanceOf(GyreException.class)
                    .hasMessageContainingAll(difference, "new checkpointLocation");
            assertThat(driver.restart(updates(before))
                            .processAllAvailable()
                            .query()
                            .isActive())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 10, 3600})
    void aJoinOfStreamsFollowsNewBoundsAndColumns(int seconds) {
        String join =
                "SELECT %s FROM a LEFT JOIN b ON a.key = b.key AND b.ts BETWEEN a.ts AND a.ts + INTERVAL %d SECONDS";
        try (TestDriver driver = TestDriver.of(query(join.formatted("a.key", 10), "append"))) {
            send(driver, "a", 1, 100);
            send(driver, "a", 2, 109);
            driver.restart(query(join.formatted("a.id, b.id", seconds), "append"));
            assertThat(send(driver, "b", 7, 111))
                    .isEqualTo(
                            switch (seconds) {
                                case 3 -> "[[2, 7], [1, null]]";
                                case 10 -> "[[2, 7]]";
                                default -> "[[1, 7], [2, 7]]";
                            });
        }
    }
}
