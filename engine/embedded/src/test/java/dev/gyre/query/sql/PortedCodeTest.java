package dev.gyre.query.sql;

import static dev.gyre.Functions.col;
import static dev.gyre.query.sql.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.StructType;
import java.nio.file.Path;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls that programs written for Spark are full of. */
class PortedCodeTest {
    record Reading(Timestamp time, Date day) {}

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private static DataFrame tuned(DataFrame query) {
        return query.cache()
                .persist()
                .repartition(4)
                .repartition(2, col("id"))
                .repartition(col("id"))
                .repartitionByRange(2, col("id").desc())
                .coalesce(1)
                .hint("broadcast")
                .hint("rebalance", 3, "id")
                .unpersist()
                .unpersist(true);
    }

    @Test
    void tuningForAClusterChangesNoRow() {
        gyre.input("numbers", "id BIGINT");
        assertThat(rows(tuned(gyre.range(3)))).isEqualTo(rows(gyre.range(3)));
        assertThat(gyre.range(3).sortWithinPartitions(col("id").desc()).first().getLong(0))
                .isEqualTo(2);
        try (TestDriver driver = TestDriver.of(tuned(gyre.table("numbers")))) {
            assertThat(driver.call("numbers", 7L).row().getLong(0)).isEqualTo(7);
        }
    }

    @Test
    void aSchemaTakesTypesByName() {
        assertThat(new StructType()
                        .add("name", "string")
                        .add("age", "integer", false)
                        .add("tags", "array<long>"))
                .isEqualTo(StructType.fromDDL("name STRING, age INT NOT NULL, tags ARRAY<BIGINT>"));
    }

    @Test
    void triggersTakeAUnit() {
        assertThat(Trigger.processingTime(2, TimeUnit.SECONDS))
                .hasToString(Trigger.processingTime("2 seconds").toString());
        assertThat(Trigger.continuous(2_000))
                .hasToString(Trigger.continuous("2 seconds").toString());
    }

    @Test
    void recordsMayHoldTheTimesOfJdbc() {
        List<Reading> readings = List.of(
                new Reading(Timestamp.from(Instant.parse("2024-03-01T10:00:00.123456Z")), Date.valueOf("2024-02-29")),
                new Reading(null, null));
        DataFrame table = gyre.createDataFrame(readings, Reading.class);

        assertThat(table.schema()).isEqualTo(StructType.fromDDL("time TIMESTAMP, day DATE"));
        assertThat(table.collectAsList(Reading.class)).isEqualTo(readings);
    }

    @Test
    void theSessionsCheckpointFolderKeepsANamedQuerysState(@TempDir Path folder) {
        gyre.sql("SET spark.sql.streaming.checkpointLocation = " + folder);
        Sender sender = gyre.input("numbers", "id BIGINT").sender();
        List<Long> counts = new ArrayList<>();
        DataStreamWriter writer = gyre.sql("SELECT count(*) FROM numbers")
                .writeStream()
                .outputMode("update")
                .queryName("counting")
                .foreach(row -> counts.add(row.getLong(0)));
        for (int run = 0; run < 2; run++) {
            try (StreamingQuery query = writer.start()) {
                assertThat(gyre.streams().get(query.id().toString())).isSameAs(query);
                sender.setLong(0, run).send();
                query.processAllAvailable();
            }
        }

        assertThat(counts).containsExactly(1L, 2L);
        assertThat(folder.resolve("counting")).isNotEmptyDirectory();
    }

    @Test
    void statementsAboutTheCacheOnlyCheckTheirTable() {
        gyre.sql("CREATE VIEW cache AS SELECT 1 lazy, 2 clear");
        for (String statement : List.of(
                "CACHE TABLE cache",
                "CACHE LAZY TABLE cache",
                "UNCACHE TABLE cache",
                "UNCACHE TABLE IF EXISTS other",
                "CLEAR CACHE")) {
            assertThat(gyre.sql(statement).collectAsList()).isEmpty();
        }

        assertThat(gyre.sql("SELECT lazy + clear FROM cache").first().getInt(0)).isEqualTo(3);
        assertThat(Results.failure(() -> gyre.sql("CACHE TABLE other")).condition())
                .isEqualTo("TABLE_OR_VIEW_NOT_FOUND");
    }

    @Test
    void theNoopSinkRunsTheQueryAndKeepsNothing() {
        Sender sender = gyre.input("numbers", "id BIGINT").sender();
        try (StreamingQuery query =
                gyre.table("numbers").writeStream().format("noop").start()) {
            sender.setLong(0, 1).send();
            query.processAllAvailable();
            assertThat(query.lastProgress().sink().numOutputRows()).isEqualTo(1);
        }

        DataFrame failing = gyre.range(2).selectExpr("1 / id");
        assertThat(Results.failure(() ->
                                failing.write().format("noop").mode("overwrite").save())
                        .condition())
                .isEqualTo("DIVIDE_BY_ZERO");
    }
}
