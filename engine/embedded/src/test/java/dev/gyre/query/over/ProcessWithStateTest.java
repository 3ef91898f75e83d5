package dev.gyre.query.over;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Functions;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.ProcessorContext;
import dev.gyre.api.Row;
import dev.gyre.api.StatefulProcessor;
import dev.gyre.api.StatefulProcessorHandle;
import dev.gyre.api.TimeMode;
import dev.gyre.api.ValueState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProcessWithStateTest {
    private static final Instant NOON = Instant.parse("2025-03-03T12:00:00Z");

    private final Gyre gyre = Gyre.create();
    private DataFrame payments;

    record Totals(long count, double sum, List<String> shops) {}

    record Alert(String card, long count) {}

    /** Counts a card's payments, and reports the count once it has been quiet for a minute. */
    static final class Bursts implements StatefulProcessor {
        private ValueState<Long> count;
        private ValueState<Instant> deadline;

        @Override
        public void init(StatefulProcessorHandle handle) {
            count = handle.getValueState("count", Long.class);
            deadline = handle.getValueState("deadline", Instant.class);
        }

        @Override
        public void handleInputRow(Row key, Row row, ProcessorContext context) {
            count.update(count.exists() ? count.get() + 1 : 1);
            if (deadline.exists()) {
                context.deleteTimer(deadline.get());
            }
            deadline.update(row.getInstant("ts").plusSeconds(60));
            context.registerTimer(deadline.get());
            if (row.getDouble("amount") < 0) {
                context.emit(new Alert("never seen", 0));
                throw new IllegalArgumentException("a refund");
            }
        }

        @Override
        public void handleExpiredTimer(Row key, Instant time, ProcessorContext context) {
            context.emit(new Alert(key.getString("card"), count.get()));
            count.clear();
            deadline.clear();
        }
    }

    @BeforeEach
    void declare() {
        gyre.input("payments", "card STRING, amount DOUBLE, ts TIMESTAMP");
        payments = gyre.table("payments").withWatermark("ts", "0 seconds");
    }

    @AfterEach
    void close() {
        gyre.close();
    }

    @Test
    void timersFireInOrderAsTheWatermarkPassesAndSurviveACrash() {
        try (TestDriver driver = TestDriver.of(continuous(bursts(TimeMode.EVENT_TIME)))) {
            driver.send("payments", "a", 1.0, at(0))
                    .send("payments", "b", 1.0, at(10))
                    .send("payments", "a", 1.0, at(30));
            assertThat(driver.output()).isEmpty();

            driver.crash().send("payments", "c", 1.0, at(90));

            assertThat(driver.output().stream().map(row -> row.as(Alert.class)))
                    .containsExactly(new Alert("b", 1), new Alert("a", 2));
        }
    }

    @Test
    void aCallThatThrowsLeavesNoStateTimerOrOutput() {
        try (TestDriver driver =
                TestDriver.of(continuous(bursts(TimeMode.EVENT_TIME)).option("onError", "drop"))) {
            driver.send("payments", "a", 1.0, at(0))
                    .send("payments", "a", -1.0, at(50))
                    .send("payments", "new", -1.0, at(51));
            driver.send("payments", "c", 1.0, at(60));
            assertThat(values(driver)).containsExactly(List.of("a", 1L));

            driver.send("payments", "d", 1.0, at(500));
            assertThat(values(driver)).containsExactly(List.of("c", 1L));
        }
    }

    @Test
    void processingTimeTimersFollowTheClockUnderBothTriggers() {
        for (DataStreamWriter writer : List.of(
                continuous(bursts(TimeMode.PROCESSING_TIME)),
                bursts(TimeMode.PROCESSING_TIME).writeStream())) {
            try (TestDriver driver = TestDriver.of(writer, NOON)) {
                driver.send("payments", "a", 1.0, NOON).advanceClock(Duration.ofSeconds(59));
                assertThat(driver.output()).isEmpty();

                driver.restart().advanceClock(Duration.ofSeconds(2));
                assertThat(values(driver)).containsExactly(List.of("a", 1L));
            }
        }
    }

    @Test
    void aBatchFiresItsTimersAtItsEnd() {
        payments =
                gyre.sql("SELECT 'card ' || id % 2 AS card, 1D AS amount, timestamp_seconds(id) AS ts FROM range(5)");

        assertThat(bursts(TimeMode.EVENT_TIME).collectAsList().stream().map(Row::toList))
                .containsExactly(List.of("card 1", 2L), List.of("card 0", 3L));
    }

    @Test
    void aRecordLivesForItsTimeAndALateRowIsHandledAndMarked() {
        DataFrame totals = payments.groupBy(
                        Functions.upper(Functions.col("card")).as("owner"))
                .processWithState(
                        () -> processor(
                                handle -> handle.getValueState("totals", Totals.class, Duration.ofSeconds(100)),
                                (state, row, context) -> {
                                    Totals old = state.exists() ? state.get() : new Totals(0, 0, List.of("x"));
                                    state.update(
                                            new Totals(old.count() + 1, old.sum() + row.getDouble(1), old.shops()));
                                    context.emitValues(state.get().sum(), row.size(), context.isLate());
                                }),
                        TimeMode.EVENT_TIME,
                        "sum DOUBLE, columns INT, late BOOLEAN");
        try (TestDriver driver = TestDriver.of(continuous(totals))) {
            driver.send("payments", "a", 1.0, at(10))
                    .send("payments", "A", 2.0, at(5))
                    .send("payments", "b", 4.0, at(109));
            driver.send("payments", "a", 8.0, at(109))
                    .send("payments", "b", 16.0, at(209))
                    .send("payments", "a", 32.0, at(209));

            assertThat(values(driver))
                    .containsExactly(
                            List.of(1.0, 3, false),
                            List.of(3.0, 3, true),
                            List.of(4.0, 3, false),
                            List.of(11.0, 3, false),
                            List.of(20.0, 3, false),
                            List.of(32.0, 3, false));
        }
    }

    @Test
    void stateMustKeepItsTypeOrChangeItsName() {
        try (TestDriver driver = TestDriver.of(continuous(storing("seen", Long.class, 1L)))) {
            driver.send("payments", "a", 1.0, at(0));
            driver.restart(continuous(storing("renamed", String.class, "x"))).send("payments", "a", 1.0, at(1));
            driver.restart().send("payments", "a", 1.0, at(2));
            assertThat(values(driver)).containsExactly(List.of(false), List.of(false), List.of(true));

            assertThatThrownBy(() -> driver.restart(continuous(storing("renamed", Long.class, 1L))))
                    .hasMessageContaining("renamed as a value of STRING, and it is now declared as a value of BIGINT");
        }
    }

    @Test
    void misuseIsRefusedWithItsCure() {
        assertThatThrownBy(() -> TestDriver.of(storing("x", Thread.class, null)))
                .hasMessageContaining("No SQL type holds a java.lang.Thread");
        try (TestDriver driver = TestDriver.of(continuous(bursts(TimeMode.NONE)))) {
            assertThat(driver.call("payments", "a", 1.0, at(0)).error())
                    .hasMessageContaining("Pass EVENT_TIME or PROCESSING_TIME");
        }
        payments = gyre.table("payments");
        assertThatThrownBy(() -> TestDriver.of(bursts(TimeMode.EVENT_TIME))).hasMessageContaining("Call withWatermark");
    }

    private <T> DataFrame storing(String name, Class<T> type, T value) {
        return payments.groupBy("card")
                .processWithState(
                        () -> processor(handle -> handle.getValueState(name, type), (state, row, context) -> {
                            context.emitValues(state.exists());
                            state.update(value);
                        }),
                        TimeMode.NONE,
                        "seen BOOLEAN");
    }

    private interface Handler<S> {
        void handle(S state, Row row, ProcessorContext context);
    }

    private static <S> StatefulProcessor processor(Function<StatefulProcessorHandle, S> declare, Handler<S> handler) {
        return new StatefulProcessor() {
            private S state;

            @Override
            public void init(StatefulProcessorHandle handle) {
                state = declare.apply(handle);
            }

            @Override
            public void handleInputRow(Row key, Row row, ProcessorContext context) {
                handler.handle(state, row, context);
            }
        };
    }

    private DataFrame bursts(TimeMode mode) {
        return payments.groupBy("card").processWithState(Bursts::new, mode, Alert.class);
    }

    private static DataStreamWriter continuous(DataFrame query) {
        return query.writeStream().trigger(Trigger.continuous("1 second")).option("maxFutureSkew", "off");
    }

    private static Instant at(long seconds) {
        return NOON.plusSeconds(seconds);
    }

    private static List<List<Object>> values(TestDriver driver) {
        return driver.output().stream().map(Row::toList).toList();
    }
}
