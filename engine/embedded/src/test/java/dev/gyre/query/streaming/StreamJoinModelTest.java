package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares joins of streams with two lists and nested loops. */
class StreamJoinModelTest {
    private static final int STEPS = 120;
    private static final long DELAY_SECONDS = 4;
    private static final long NO_WATERMARK = -1000;
    private static final List<String> KEY_TYPES = List.of("BIGINT", "STRING", "DOUBLE");

    @AutoClose
    private final Gyre gyre = Gyre.create();

    static Stream<Arguments> joins() {
        List<String> kinds = List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI");
        return IntStream.range(0, 30)
                .mapToObj(seed -> Arguments.of(kinds.get(seed % kinds.size()), seed % 2 == 0, seed));
    }

    @ParameterizedTest(name = "{0}, continuous {1}, seed {2}")
    @MethodSource("joins")
    void emitsWhatTheModelDoesInEveryStep(String kind, boolean continuous, int seed) {
        Random random = new Random(seed * 7919L);
        int least = random.nextInt(9) - 6;
        Model model = new Model(kind, least, least + random.nextInt(9), random.nextBoolean(), seed % 7 == 0);
        Event.input(gyre, "l", KEY_TYPES.get(seed % KEY_TYPES.size()), DELAY_SECONDS);
        Event.input(gyre, "r", KEY_TYPES.get(seed % KEY_TYPES.size()), DELAY_SECONDS);
        DataStreamWriter query = gyre.sql(model.sql()).writeStream();
        int emitted = 0;
        try (TestDriver driver = TestDriver.of(continuous ? query.trigger(Trigger.continuous("1 second")) : query)) {
            for (int step = 0; step < STEPS; step++) {
                boolean onLeft = random.nextBoolean();
                List<Event> rows = Event.batch(random, 10 * step, step);
                rows.forEach(row -> row.sendTo(driver, onLeft ? "l" : "r"));
                (continuous ? rows.stream().map(List::of) : Stream.of(rows))
                        .forEach(batch -> model.runBatch(batch, onLeft));
                assertThat(driver.output())
                        .as("step %d of %s", step, model.sql())
                        .map(Row::toString)
                        .containsExactlyInAnyOrderElementsOf(model.output);
                emitted += model.output.size();
                model.output.clear();
                if (random.nextInt(30) == 0) {
                    driver.crash();
                } else if (random.nextInt(10) == 0) {
                    driver.processAllAvailable();
                }
            }
        }
        assertThat(emitted).isPositive();
    }

    private static final class Model {
        final List<String> output = new ArrayList<>();
        private final String kind;
        private final int least;
        private final int most;
        private final boolean inclusive;
        private final boolean nullSafe;
        private final List<Event> left = new ArrayList<>();
        private final List<Event> right = new ArrayList<>();
        private final Set<Event> matched = new HashSet<>();
        private final long[] latest = {NO_WATERMARK, NO_WATERMARK};
        private long watermark = NO_WATERMARK;

        Model(String kind, int least, int most, boolean inclusive, boolean nullSafe) {
            this.kind = kind;
            this.least = least;
            this.most = inclusive ? most : most + 2;
            this.inclusive = inclusive;
            this.nullSafe = nullSafe;
        }

        String sql() {
            String orEqual = inclusive ? "=" : "";
            return "SELECT l.id%s FROM l %s JOIN r ON l.key %s r.key AND (l.id + r.id) %% 5 <> 0 AND r.ts >%s l.ts + INTERVAL %d SECONDS AND r.ts <%s l.ts + INTERVAL %d SECONDS"
                    .formatted(
                            kind.equals("SEMI") ? "" : ", r.id",
                            kind,
                            nullSafe ? "<=>" : "=",
                            orEqual,
                            least,
                            orEqual,
                            most);
        }

        /** A batch, and the one without data that follows it. */
        void runBatch(List<Event> rows, boolean onLeft) {
            int side = onLeft ? 0 : 1;
            for (Event row : rows) {
                if (row.second() != null && (row.key() != null || nullSafe || preserves(onLeft))) {
                    latest[side] = Math.max(latest[side], row.second());
                }
                if (!row.isAtOrBefore(watermark)) {
                    (onLeft ? right : left).forEach(other -> pair(onLeft ? row : other, onLeft ? other : row));
                    (onLeft ? left : right).add(row);
                }
            }
            watermark = Math.max(watermark, Math.min(latest[0], latest[1]) - DELAY_SECONDS);
            expire(left, true, watermark - most - (inclusive ? 1 : 0));
            expire(right, false, watermark + least - (inclusive ? 1 : 0));
        }

        private void pair(Event first, Event second) {
            if (first.second() == null || second.second() == null || (first.key() == null && !nullSafe)) {
                return;
            }
            long gap = second.second() - first.second();
            boolean inRange = inclusive ? gap >= least && gap <= most : gap > least && gap < most;
            if (inRange && Objects.equals(first.key(), second.key()) && (first.id() + second.id()) % 5 != 0) {
                matched.add(second);
                boolean isFirstMatch = matched.add(first);
                if (!kind.equals("SEMI")) {
                    output.add(List.of(first.id(), second.id()).toString());
                } else if (isFirstMatch) {
                    output.add(List.of(first.id()).toString());
                }
            }
        }

        private void expire(List<Event> rows, boolean onLeft, long horizon) {
            List<Event> expired = rows.stream()
                    .filter(row -> row.second() == null || row.isAtOrBefore(horizon))
                    .toList();
            expired.stream()
                    .filter(row -> preserves(onLeft) && !matched.contains(row))
                    .forEach(row -> output.add((onLeft ? "[%d, null]" : "[null, %d]").formatted(row.id())));
            rows.removeAll(expired);
        }

        private boolean preserves(boolean onLeft) {
            return kind.equals("FULL") || kind.equals(onLeft ? "LEFT" : "RIGHT");
        }
    }
}
