package dev.gyre.operators.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.ListState;
import dev.gyre.api.MapState;
import dev.gyre.api.TimeMode;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorRig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists and maps with a time to live, through failed calls and restores, against Java's own. */
class CollectionStateTest {
    private static final long LIFE = 40;

    private record Stamped(String value, long expiry) {}

    @TempDir
    Path folder;

    private final Transaction transaction = new Transaction();
    private Variables variables;
    private ListState<String> list;
    private MapState<Integer, String> map;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void behaveAsJavasDo(long seed) {
        Random random = new Random(seed);
        List<Stamped> keptList = new ArrayList<>();
        Map<Integer, Stamped> keptMap = new LinkedHashMap<>();
        try (OperatorRig rig = new OperatorRig(folder, MemoryBudget.unlimited())) {
            declare(rig);
            for (long time = 0; time < 10_000; time += random.nextInt(60) == 0 ? 35 : random.nextInt(6)) {
                long now = time;
                variables.tables().forEach(table -> table.expireUpTo(now));
                keptList.removeIf(stamped -> stamped.expiry() <= now);
                keptMap.values().removeIf(stamped -> stamped.expiry() <= now);
                List<Stamped> newList = new ArrayList<>(keptList);
                Map<Integer, Stamped> newMap = new LinkedHashMap<>(keptMap);
                transaction.begin(Slice.of("key").buffer(), 0, 3, now);
                for (int steps = random.nextInt(4); steps >= 0; steps--) {
                    change(random, new Stamped("v".repeat(random.nextInt(20)) + now, now + LIFE), newList, newMap);
                    assertHolds(newList, newMap);
                }
                if (random.nextInt(5) == 0) {
                    transaction.rollBack();
                } else {
                    transaction.commit();
                    keptList = newList;
                    keptMap = newMap;
                }
                if (random.nextInt(1_000) == 0) {
                    rig.restore();
                    declare(rig);
                }
            }
        }
    }

    private void declare(OperatorRig rig) {
        variables = new Variables(rig.newContext(), transaction, TimeMode.EVENT_TIME, LIFE);
        list = variables.getListState("list", String.class);
        map = variables.getMapState("map", Integer.class, String.class);
    }

    private void change(Random random, Stamped value, List<Stamped> expectedList, Map<Integer, Stamped> expectedMap) {
        int key = random.nextInt(8);
        int kind = random.nextInt(100);
        if (kind == 0) {
            map.clear();
            expectedMap.clear();
        } else if (kind < 3) {
            list.put(List.of(value.value()));
            expectedList.clear();
            expectedList.add(value);
        } else if (kind < 30) {
            list.appendValue(value.value());
            expectedList.add(value);
        } else if (kind < 60) {
            map.removeKey(key);
            expectedMap.remove(key);
        } else {
            map.updateValue(key, value.value());
            expectedMap.remove(key);
            expectedMap.put(key, value);
        }
    }

    private void assertHolds(List<Stamped> expectedList, Map<Integer, Stamped> expectedMap) {
        assertThat(list.get())
                .isEqualTo(expectedList.stream().map(Stamped::value).toList());
        assertThat(list.exists()).isEqualTo(!expectedList.isEmpty());
        assertThat(List.copyOf(map.toMap().entrySet()))
                .isEqualTo(expectedMap.entrySet().stream()
                        .map(entry -> Map.entry(entry.getKey(), entry.getValue().value()))
                        .toList());
        assertThat(map.exists()).isEqualTo(!expectedMap.isEmpty());
        assertThat(map.getValue(0))
                .isEqualTo(expectedMap.containsKey(0) ? expectedMap.get(0).value() : null);
    }
}
