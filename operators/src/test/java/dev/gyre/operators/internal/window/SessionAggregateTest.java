package dev.gyre.operators.internal.window;

import static dev.gyre.operators.internal.aggregate.group.GroupRig.CALLS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.GroupRig;
import dev.gyre.operators.internal.aggregate.group.GroupRig.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionAggregateTest {
    @TempDir
    Path folder;

    private record Session(String key, long start, long end, List<Event> events) {}

    @ParameterizedTest
    @CsvSource({"CLOSED,false", "CLOSED,true", "ALL,false", "ALL,true"})
    void mergesSessionsAsAModelDoes(Emit emit, boolean ordered) {
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            List<Session> sessions = new ArrayList<>();
            long watermark = emit == Emit.ALL ? Long.MIN_VALUE : 0;
            int late = 0;
            try (GroupRig rig = rig(seed, emit, GroupRig.someCalls(ordered))) {
                for (int batch = 0; batch <= 25; batch++) {
                    List<Event> events = new ArrayList<>();
                    for (int i = random.nextInt(8); i > 0; i--) {
                        events.add(Event.random(random, 12L * batch, 20 + 10 * seed));
                    }
                    events.forEach(rig::send);
                    events.removeIf(event -> event.time() == null);
                    events.sort(Comparator.comparing(Event::time));
                    for (Event event : events) {
                        if (event.time() + event.gap() <= watermark) {
                            late++;
                        } else {
                            join(sessions, event);
                        }
                    }
                    if (emit == Emit.CLOSED) {
                        watermark =
                                batch == 25 ? 1000 : Math.max(watermark, 12L * batch - 5L * seed - random.nextInt(30));
                    }
                    long horizon = watermark;
                    List<List<Object>> actual = rig.endBatch(watermark);
                    assertThat(actual)
                            .as("seed " + seed)
                            .containsExactlyInAnyOrderElementsOf(sessions.stream()
                                    .filter(session -> emit == Emit.ALL || session.end() <= horizon)
                                    .map(session -> GroupRig.expected(
                                            session.events(), ordered, session.key(), session.start(), session.end()))
                                    .toList());
                    if (emit == Emit.CLOSED) {
                        assertThat(actual.stream().map(row -> (Long) row.get(2)).toList())
                                .isSorted();
                    }
                    sessions.removeIf(session -> session.end() <= horizon);
                    if (random.nextInt(12) == 0) {
                        rig.restart();
                    }
                }
                assertThat(rig.droppedLate).isEqualTo(late);
                assertThat(rig.stateRows()).isEqualTo(sessions.size());
            }
        }
    }

    private static void join(List<Session> sessions, Event event) {
        Session own = new Session(event.key(), event.time(), event.time() + event.gap(), List.of(event));
        List<Session> parts = new ArrayList<>(sessions.stream()
                .filter(other -> Objects.equals(other.key(), own.key())
                        && other.start() <= own.end()
                        && own.start() <= other.end())
                .toList());
        sessions.removeAll(parts);
        parts.add(own);
        parts.sort(Comparator.comparing(Session::start));
        sessions.add(new Session(
                own.key(),
                parts.get(0).start(),
                parts.stream().mapToLong(Session::end).max().orElseThrow(),
                parts.stream().flatMap(part -> part.events().stream()).toList()));
    }

    @Test
    void sessionsThatEndTogetherLeaveInTheOrderOfTheirCreation() {
        try (GroupRig rig = rig(0, Emit.CLOSED, List.of())) {
            rig.send(new Event(1L, "first", 0L, 5));
            rig.send(new Event(5L, "second", 0L, 5));
            rig.send(new Event(5L, "first", 0L, 5));
            assertThat(rig.endBatch(10)).containsExactly(List.of("first", 1L, 10L), List.of("second", 5L, 10L));
        }
    }

    @Test
    void failedRowBridgesNothing() {
        try (GroupRig rig = rig(0, Emit.CLOSED, List.of(CALLS.of("sum", "value")))) {
            rig.send(new Event(1L, "a", Long.MAX_VALUE, 2));
            rig.send(new Event(7L, "a", 1L, 2));
            rig.send(new Event(3L, "a", 1L, 5));
            assertThat(rig.failures).containsExactly("ARITHMETIC_OVERFLOW");
            assertThat(rig.endBatch(10))
                    .containsExactly(List.of("a", 1L, 3L, Long.MAX_VALUE), List.of("a", 7L, 9L, 1L));
        }
    }

    @Test
    void oneKeyHoldsManySessionsThatArriveBackwards() {
        try (GroupRig rig = rig(0, Emit.CLOSED, List.of(CALLS.of("sum", "value")))) {
            LongStream.rangeClosed(1, 20_000).forEach(i -> rig.send(new Event(100_000 - 3 * i, "a", 1)));
            assertThat(rig.stateRows()).isEqualTo(20_000);
            rig.send(new Event(1L, "a", 1L, 100_000));
            assertThat(rig.endBatch(200_000)).containsExactly(List.of("a", 1L, 100_001L, 20_001L));
        }
    }

    private GroupRig rig(int seed, Emit emit, List<AggregateCall> calls) {
        return new GroupRig(
                folder.resolve("seed" + seed),
                GroupRig.grouping(List.of("key"), 1, calls),
                (grouping, context, next) ->
                        new SessionAggregate(grouping, CALLS.column("own"), emit, false, context, next));
    }
}
