package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares deduplication with a map from each key to the watermark that removes it. */
class DeduplicationModelTest {
    private static final int STEPS = 150;
    private static final long DELAY_SECONDS = 5;
    private static final long TTL_SECONDS = 9;

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private final Map<List<Object>, Long> expiries = new HashMap<>();
    private final List<Integer> expected = new ArrayList<>();
    private long watermark = -1000;
    private long late;

    enum Kind {
        FOR_EVER,
        TIME_IN_KEY,
        WITHIN_WATERMARK,
        WITH_TTL
    }

    static Stream<Arguments> runs() {
        return Stream.of(Kind.values())
                .flatMap(kind -> Stream.of("BIGINT", "STRING")
                        .flatMap(keyType ->
                                Stream.of(Arguments.of(kind, keyType, true), Arguments.of(kind, keyType, false))));
    }

    @ParameterizedTest(name = "{0} by {1}, continuous {2}")
    @MethodSource("runs")
    void keepsWhatTheModelDoes(Kind kind, String keyType, boolean continuous) {
        Random random = new Random(kind.name().hashCode() + keyType.hashCode());
        DataFrame events = Event.input(gyre, "events", keyType, DELAY_SECONDS);
        DataStreamWriter query = switch (kind) {
            case FOR_EVER -> events.dropDuplicates("key").writeStream();
            case TIME_IN_KEY -> events.dropDuplicates("key", "ts").writeStream();
            case WITHIN_WATERMARK -> events.dropDuplicatesWithinWatermark("key").writeStream();
            case WITH_TTL -> events.dropDuplicates("key").writeStream().option("stateTtl", TTL_SECONDS + " seconds");
        };
        try (TestDriver driver = TestDriver.of(continuous ? query.trigger(Trigger.continuous("1 second")) : query)) {
            for (int step = 0; step < STEPS; step++) {
                List<Event> rows = Event.batch(random, 10 * step, step);
                rows.forEach(row -> row.sendTo(driver, "events"));
                (continuous ? rows.stream().map(List::of) : Stream.of(rows)).forEach(batch -> runBatch(batch, kind));
                assertThat(driver.output())
                        .as("step %d", step)
                        .map(row -> row.getInt(0))
                        .isEqualTo(expected);
                expected.clear();
                if (random.nextInt(30) == 0) {
                    driver.crash();
                }
            }
        }
        assertThat(late).isPositive();
    }

    private void runBatch(List<Event> rows, Kind kind) {
        for (Event row : rows) {
            List<Object> key = Arrays.asList(row.key(), kind == Kind.TIME_IN_KEY ? row.second() : null);
            if (row.isAtOrBefore(watermark)) {
                late++;
            } else if (expiries.putIfAbsent(key, expiry(row, kind)) == null) {
                expected.add(row.id());
            }
        }
        rows.stream()
                .map(Event::second)
                .filter(Objects::nonNull)
                .forEach(second -> watermark = Math.max(watermark, second - DELAY_SECONDS));
        expiries.values().removeIf(expiry -> expiry <= watermark);
    }

    private long expiry(Event row, Kind kind) {
        return switch (kind) {
            case FOR_EVER -> Long.MAX_VALUE;
            case TIME_IN_KEY -> row.second() == null ? Long.MAX_VALUE : row.second();
            case WITHIN_WATERMARK -> row.second() == null ? watermark + 1 : row.second() + DELAY_SECONDS;
            case WITH_TTL -> row.second() == null ? watermark + 1 : row.second() + TTL_SECONDS;
        };
    }
}
