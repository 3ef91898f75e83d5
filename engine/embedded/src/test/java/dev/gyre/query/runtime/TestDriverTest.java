package dev.gyre.query.runtime;

import static dev.gyre.query.runtime.Queries.conditionOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TestDriverTest {
    private final Gyre gyre = Gyre.create();

    record Payment(long id, long card) {}

    @BeforeEach
    void declare() {
        gyre.input("payments", "id BIGINT, card BIGINT");
        gyre.sql("CREATE TEMP VIEW cards AS SELECT * FROM VALUES (1L, 'gold'), (2L, 'plain') AS t(card, tier)");
    }

    @AfterEach
    void close() {
        gyre.close();
    }

    @Test
    void answersEachRowOnTheTestsThread() {
        List<Thread> threads = new ArrayList<>();
        DataStreamWriter query = gyre.sql("SELECT id * 2 FROM payments")
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .foreach(row -> threads.add(Thread.currentThread()));
        try (TestDriver driver = TestDriver.of(query)) {
            assertThat(driver.send("payments", 1L, 1L)
                            .send("payments", new Payment(2, 1))
                            .output())
                    .hasToString("[[2], [4]]");
            assertThat(driver.call("payments", 3L, 1L).rows()).hasToString("[[6]]");
            assertThat(threads).hasSize(3).containsOnly(Thread.currentThread());
        }
    }

    @Test
    void aCrashLosesAndRepeatsNothing() {
        try (TestDriver driver =
                TestDriver.of(gyre.sql("SELECT * FROM payments").dropDuplicates("card"))) {
            for (long id = 0; id < 5000; id++) {
                driver.send("payments", id, id % 3000);
                if (id % 1700 == 0) {
                    driver.crash().crash();
                }
            }
            assertThat(driver.restart().output())
                    .map(row -> row.getLong(0))
                    .isEqualTo(LongStream.range(0, 3000).boxed().toList());
        }
    }

    @Test
    void aReplayUsesTheTableThatEachRowSaw() {
        List<String> seen = new ArrayList<>();
        DataStreamWriter query = gyre.sql("SELECT id, tier FROM payments JOIN cards USING (card)")
                .writeStream()
                .trigger(Trigger.continuous("1 second"))
                .foreachNumbered((row, number) -> seen.add(number + " " + row));
        try (TestDriver driver = TestDriver.of(query)) {
            driver.send("payments", 1L, 1L)
                    .replaceTable("cards", gyre.sql("VALUES (1L, 'stolen')"))
                    .send("payments", 2L, 1L);
            List<String> first = List.copyOf(seen);
            seen.clear();
            assertThat(driver.crash().output()).hasToString("[[1, gold], [2, stolen]]");
            assertThat(seen).isEqualTo(first);
            assertThat(conditionOf(() -> driver.replaceTable("cards", gyre.sql("VALUES (1, 2)"))))
                    .isEqualTo("SCHEMA_MISMATCH");
        }
    }

    @Test
    void aBatchWaitsForItsIntervalAndHasOneTime() {
        DataStreamWriter query = gyre.sql("SELECT id, current_timestamp() FROM payments")
                .writeStream()
                .trigger(Trigger.processingTime("1 minute"));
        try (TestDriver driver = TestDriver.of(query, Instant.EPOCH)) {
            driver.send("payments", 0L, 1L).processAllAvailable().output();
            driver.advanceClock(Duration.ofSeconds(1))
                    .send("payments", 1L, 1L)
                    .advanceClock(Duration.ofSeconds(1))
                    .send("payments", 2L, 1L);
            assertThat(driver.output())
                    .map(row -> row.getInstant(1))
                    .containsExactly(Instant.ofEpochSecond(1), Instant.ofEpochSecond(1));
            assertThat(driver.query().lastProgress().batchId()).isZero();
            assertThat(driver.advanceClock(Duration.ofMinutes(1))
                            .query()
                            .lastProgress()
                            .numInputRows())
                    .isEqualTo(2);
        }
    }
}
