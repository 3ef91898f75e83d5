package dev.gyre.query.sql;

import static dev.gyre.Functions.callFunction;
import static dev.gyre.Functions.col;
import static dev.gyre.query.sql.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OptimizerTest {
    private static final Instant TEN = Instant.parse("2025-03-03T10:00:00Z");

    @AutoClose
    private final Gyre gyre = Gyre.create();

    @BeforeEach
    void declareTables() {
        gyre.sql("CREATE VIEW items AS SELECT * FROM VALUES (1, 'tea', 0), (2, 'rice', 5) AS t(id, name, stock)");
        gyre.input("events", "user STRING, amount INT, ts TIMESTAMP");
        gyre.table("events").withWatermark("ts", "0 seconds").createOrReplaceTempView("timed");
    }

    private String plan(String sql) {
        return gyre.sql("EXPLAIN " + sql).first().getString(0).replace("== Optimized Logical Plan ==\n", "");
    }

    @Test
    void turnsACommaIntoAJoinOfFilteredAndNarrowedSides() {
        assertThat(
                        plan(
                                "SELECT i.name FROM items i, range(9) r WHERE 1 = 1 AND i.id = r.id AND name <> 'salt' AND r.id > 0"))
                .isEqualTo("""
                Project name
                +- Join INNER ON (id = id)
                   :- Project col1 AS id, col2 AS name
                   :  +- Filter (NOT (col2 = salt))
                   :     +- Scan values [col1, col2, col3]
                   +- Filter (id > 0)
                      +- Scan range(0, 9, 1) [id]
                """);
    }

    @Test
    void computesNothingThatIsNotRead() {
        assertThat(rows(gyre.sql(
                        "SELECT name FROM (SELECT name, 1 / stock AS share, sum(1 / stock) OVER () FROM items)")))
                .containsExactly("tea", "rice");
        assertThat(plan("SELECT n FROM (SELECT count(*) AS n, max(name) FROM items)"))
                .doesNotContain("max");
    }

    @Test
    void neverMovesWhatCanFailAheadOfItsGuard() {
        assertThat(rows(gyre.sql(
                        "SELECT name FROM (SELECT * FROM items WHERE nullif(stock, 0) > 0) WHERE 10 / stock = 2")))
                .containsExactly("rice");
        assertThat(rows(gyre.sql("SELECT name FROM items JOIN range(2, 3) USING (id) WHERE 10 / stock = 2")))
                .containsExactly("rice");
        assertThat(rows(gyre.sql(
                        "SELECT name FROM items LATERAL VIEW explode(slice(array(1), 1, stock)) WHERE 10 / stock = 2")))
                .containsExactly("rice");
    }

    @Test
    void drawsARandomColumnOnceForAllItsReaders() {
        assertThat(gyre.sql("SELECT * FROM (SELECT rand() AS r FROM range(200)) WHERE r < 0.5")
                        .where("r >= 0.5")
                        .count())
                .isZero();
        assertThat(rows(gyre.sql("SELECT DISTINCT r - again FROM (SELECT rand() AS r, r AS again FROM range(50))")))
                .containsExactly("0.0");
        assertThat(gyre.sql(
                                "WITH drawn AS (SELECT rand() AS r FROM range(50)) SELECT 1 FROM drawn a JOIN drawn b USING (r)")
                        .count())
                .isEqualTo(50);
    }

    @Test
    void computesAPartOnceForSeveralOutputs() {
        AtomicInteger calls = new AtomicInteger();
        gyre.udf().register("score", (Integer amount) -> amount + calls.incrementAndGet(), DataType.INT);
        DataFrame scored = gyre.table("events").withColumn("score", callFunction("score", col("amount")));
        List<Row> alerts = new ArrayList<>();

        try (TestDriver driver = TestDriver.of(scored.select("user", "score")
                .writeStream()
                .alsoTo(scored.where("score > 5")
                        .select("score")
                        .writeStream()
                        .foreach(row -> alerts.add(row.copy()))))) {
            assertThat(rows(driver.send("events", "ann", 10, TEN).output())).containsExactly("ann 11");
        }
        assertThat(rows(alerts)).containsExactly("11");
        assertThat(calls).hasValue(1);
    }

    @Test
    void aFilterOnOtherColumnsPassesTheWatermarkAndOneOnTheTimeDoesNot() {
        String plan = plan(
                "SELECT count(*) FROM timed WHERE user <> 'bot' AND hour(ts) < 11 GROUP BY window(ts, '1 minute')");

        assertThat(plan)
                .containsSubsequence(
                        "Filter (hour(ts) < 11)", "Watermark ts", "Filter (NOT (user = bot))", "Scan stream");
    }

    @Test
    void aChangedFilterOnAKeyFindsThatKeysState() {
        DataFrame totals = gyre.sql("SELECT user, sum(amount) AS total FROM events GROUP BY user");

        try (TestDriver driver =
                TestDriver.of(totals.where("user = 'ann'").writeStream().outputMode("update"))) {
            assertThat(driver.send("events", "bob", 3, TEN).output()).isEmpty();
            driver.restart(totals.writeStream().outputMode("update"));
            assertThat(rows(driver.send("events", "bob", 4, TEN).output())).containsExactly("bob 7");
        }
    }

    @Test
    void aRowIsLateEvenIfItsTimeIsNotSelected() {
        try (TestDriver driver =
                TestDriver.of(gyre.table("timed").dropDuplicates("user").select("user"))) {
            assertThat(rows(driver.send("events", "ann", 1, TEN).output())).containsExactly("ann");
            assertThat(driver.send("events", "bob", 1, TEN.minusSeconds(60)).output())
                    .isEmpty();
        }
    }

    @Test
    void aStreamMayAskAStaticSubquery() {
        DataFrame known = gyre.sql("""
                SELECT user, (SELECT max(stock) FROM items WHERE name = user) AS stock FROM events
                WHERE amount IN (SELECT id FROM items) AND NOT EXISTS (SELECT 1 FROM items WHERE name = user AND stock = 0)""");

        try (TestDriver driver = TestDriver.of(known)) {
            driver.send("events", "rice", 1, TEN)
                    .send("events", "tea", 1, TEN)
                    .send("events", "salt", 2, TEN)
                    .send("events", "rice", 3, TEN);
            assertThat(rows(driver.output())).containsExactly("rice 5", "salt null");
        }
    }
}
