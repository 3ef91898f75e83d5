package dev.gyre.operators.internal.window;

import static dev.gyre.operators.internal.aggregate.group.GroupRig.CALLS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.group.Emit;
import dev.gyre.operators.internal.aggregate.group.GroupRig;
import dev.gyre.operators.internal.aggregate.group.GroupRig.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowAggregateTest {
    @TempDir
    Path folder;

    private record Group(long end, String key) {}

    @ParameterizedTest
    @CsvSource({"CLOSED,false", "CLOSED,true", "CHANGED,false", "CHANGED,true", "ALL,false"})
    void groupsByWindowAsAModelDoes(Emit emit, boolean ordered) {
        for (int seed = 0; seed < 25; seed++) {
            Random random = new Random(seed);
            int slide = 1 + random.nextInt(7);
            int length = seed % 5 == 0 ? slide : slide + random.nextInt(45);
            Windows windows = new Windows(length, slide, random.nextInt(2 * slide - 1) - slide + 1);
            try (GroupRig rig = rig(seed, windows, emit, GroupRig.someCalls(ordered))) {
                compare(rig, windows, emit, ordered, random, "seed " + seed + ", " + windows);
            }
        }
    }

    private static void compare(GroupRig rig, Windows windows, Emit emit, boolean ordered, Random random, String what) {
        Map<Group, List<Event>> groups = new LinkedHashMap<>();
        long watermark = emit == Emit.ALL ? Long.MIN_VALUE : 0;
        long now = -10;
        int late = 0;
        int batches = emit == Emit.ALL ? 8 : 25;
        for (int batch = 0; batch <= batches; batch++) {
            Set<Group> changed = new HashSet<>();
            now += random.nextInt(random.nextInt(6) == 0 ? 120 : 10);
            for (int i = random.nextInt(7); i > 0; i--) {
                Event event = Event.random(random, now, 40);
                rig.send(event);
                List<Group> open = windowsOf(event, windows, watermark);
                open.forEach(group ->
                        groups.computeIfAbsent(group, key -> new ArrayList<>()).add(event));
                changed.addAll(open);
                late += open.isEmpty() && event.time() != null ? 1 : 0;
            }
            if (emit != Emit.ALL) {
                watermark = batch == batches ? now + 1000 : Math.max(watermark, now - random.nextInt(25));
            }
            long horizon = watermark;
            List<List<Object>> expected = groups.keySet().stream()
                    .filter(group -> emit == Emit.CLOSED
                            ? group.end() <= horizon
                            : (emit == Emit.ALL || changed.contains(group)))
                    .sorted(Comparator.comparing(Group::end))
                    .map(group -> GroupRig.expected(
                            groups.get(group), ordered, group.end() - windows.lengthMicros(), group.end(), group.key()))
                    .toList();
            groups.keySet().removeIf(group -> group.end() <= horizon);
            List<List<Object>> actual = rig.endBatch(watermark);
            assertThat(tally(actual)).as(what).isEqualTo(tally(expected));
            if (emit != Emit.CHANGED) {
                assertThat(actual.stream().map(row -> (Long) row.get(1)).toList())
                        .as(what)
                        .isSorted();
            }
            if (emit == Emit.CLOSED && (ordered || windows.overlap() == 1)) {
                assertThat(actual).as(what).isEqualTo(expected);
            }
            if (random.nextInt(12) == 0) {
                rig.restart();
            }
        }
        assertThat(rig.droppedLate).as(what).isEqualTo(late);
        assertThat(rig.stateRows()).as(what).isEqualTo(groups.size());
    }

    private static Map<List<Object>, Long> tally(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static List<Group> windowsOf(Event event, Windows windows, long watermark) {
        if (event.time() == null) {
            return List.of();
        }
        return LongStream.rangeClosed(event.time() + 1, event.time() + windows.lengthMicros())
                .filter(end -> end > watermark
                        && (end - windows.lengthMicros() - windows.offsetMicros()) % windows.slideMicros() == 0)
                .mapToObj(end -> new Group(end, event.key()))
                .toList();
    }

    @Test
    void rowOfManyWindowsIsHeldOnce() {
        try (GroupRig rig = rig(0, new Windows(10_000, 1, 0), Emit.CLOSED, GroupRig.someCalls(false))) {
            rig.send(new Event(5, "a", 1));
            assertThat(rig.stateRows()).isEqualTo(1);
            assertThat(rig.endBatch(105)).hasSize(100);
            assertThat(rig.stateRows()).isLessThan(30);
        }
    }

    @Test
    void panesSurviveACallThatCannotUseThem() {
        AggregateCall sum = CALLS.of("sum", "value");
        try (GroupRig rig = rig(0, new Windows(4, 1, 0), Emit.CLOSED, List.of(sum))) {
            rig.send(new Event(5, "a", 1));
            rig.endBatch(6);
            rig.restart(GroupRig.grouping(List.of("key"), 0, List.of(CALLS.of("last", "value"), sum)));
            rig.send(new Event(7, "a", 10));
            assertThat(rig.endBatch(8))
                    .containsExactly(Arrays.asList(3L, 7L, "a", null, 1L), List.of(4L, 8L, "a", 10L, 11L));
        }
    }

    @Test
    void rowThatOneWindowRefusesJoinsNone() {
        try (GroupRig rig = rig(0, new Windows(10, 5, 0), Emit.CLOSED, List.of(CALLS.of("sum", "value")))) {
            rig.send(new Event(12, "a", Long.MAX_VALUE));
            rig.send(new Event(7, "a", 1));
            assertThat(rig.failures).containsExactly("ARITHMETIC_OVERFLOW");
            assertThat(rig.endBatch(15)).containsExactly(List.of(5L, 15L, "a", Long.MAX_VALUE));
        }
    }

    @Test
    void timeWhoseWindowHasNoEndIsRejected() {
        try (GroupRig rig = rig(0, new Windows(10, 10, 0), Emit.CLOSED, GroupRig.someCalls(false))) {
            rig.send(new Event(Long.MAX_VALUE - 3, "a", 1));
            assertThat(rig.failures).containsExactly("ARITHMETIC_OVERFLOW");
            assertThat(rig.stateRows()).isZero();
        }
    }

    @Test
    void tooManyWindowsForOneRowAreRefused() {
        assertThat(new Windows(10_000, 1, 0).checked(Settings.DEFAULT).overlap())
                .isEqualTo(10_000);
        assertThatThrownBy(() -> new Windows(20_001, 2, 0).checked(Settings.DEFAULT))
                .hasMessageContainingAll("TOO_MANY_WINDOWS", "10001 windows", Limit.WINDOWS_PER_ROW.key());
    }

    private GroupRig rig(int seed, Windows windows, Emit emit, List<AggregateCall> calls) {
        WindowAggregate.Spec spec =
                new WindowAggregate.Spec(windows, CALLS.column("ts"), emit, emit != Emit.ALL, false);
        return new GroupRig(
                folder.resolve("seed" + seed),
                GroupRig.grouping(List.of("key"), 0, calls),
                (grouping, context, next) -> new WindowAggregate(grouping, spec, context, next));
    }
}
