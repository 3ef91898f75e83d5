package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.StreamingQueryProgress;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that wait in the ring are taken in runs. A replay meets them in other runs, and must give the same rows under the same numbers. */
class QuietRunsTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final int ROWS = 3_000;

    @ParameterizedTest
    @CsvSource({"card, 0, 0", "card, 0, 40", "card, 700, 300", "card, 2500, 9000", "shop, 700, 900", "shop, 0, 3"})
    void aBurstGivesWhatItsRowsGiveOneByOne(String key, int delayMillis, int disorderMillis) {
        String sql = """
        SELECT window.end, %s, count(*), sum(amount), first(amount)
        FROM payments WATERMARK ts DELAY OF INTERVAL %d MILLISECONDS GROUP BY window(ts, '1 second'), %1$s""".formatted(key, delayMillis);
        for (int seed = 0; seed < 3; seed++) {
            assertThat(run(sql, disorderMillis, seed, true))
                    .hasSizeGreaterThan(100)
                    .isEqualTo(run(sql, disorderMillis, seed, false));
        }
    }

    /** The times pass the clock, and then both the skew that is believed and the one that is allowed. */
    private static List<String> run(String sql, int disorderMillis, int seed, boolean burst) {
        List<String> seen = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(seed);
        try (Gyre gyre = Gyre.create()) {
            Sender sender = gyre.input("payments", "card BIGINT, shop STRING, amount DOUBLE, ts TIMESTAMP")
                    .sender();
            DataStreamWriter query = gyre.sql(sql)
                    .writeStream()
                    .trigger(Trigger.continuous("1 hour"))
                    .option("execution", "ring")
                    .option("maxFutureSkew", "320500 milliseconds")
                    .foreachNumbered((row, number) -> seen.add(number + " " + row));
            try (TestDriver driver = TestDriver.of(query, NOON.minusSeconds(290))) {
                for (int row = 0; row < ROWS; row++) {
                    Instant time =
                            NOON.plusNanos(1_000L * (row * 11_000L - random.nextInt(1 + 1_000 * disorderMillis)));
                    sender.set(0, sometimesNull(random, random.nextLong(20)))
                            .set(1, "shop " + random.nextInt(9))
                            .set(2, sometimesNull(random, random.nextDouble()))
                            .set(3, sometimesNull(random, time))
                            .send();
                    if (!burst) {
                        driver.output();
                    }
                }
                driver.processAllAvailable();
                StreamingQueryProgress progress = driver.query().lastProgress();
                seen.add(progress.numInputRows() + " " + new TreeMap<>(progress.eventTime()) + " "
                        + progress.stateOperators());
            }
        }
        return seen;
    }

    private static Object sometimesNull(SplittableRandom random, Object value) {
        return random.nextInt(100) == 0 ? null : value;
    }
}
