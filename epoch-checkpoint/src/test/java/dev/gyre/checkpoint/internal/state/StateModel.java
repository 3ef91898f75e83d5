package dev.gyre.checkpoint.internal.state;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What a store should hold, in plain collections. Keys and values are strings with one character to a byte. */
final class StateModel {
    record Value(String bytes, long expiry) {}

    record Timer(long time, String key) {}

    /** Each in the order of creation. */
    final List<Map<String, Value>> tables = List.of(new LinkedHashMap<>(), new LinkedHashMap<>());

    final long[] horizons = {Long.MIN_VALUE, Long.MIN_VALUE};
    final NavigableMap<Long, Map<String, Value>> segments = new TreeMap<>();
    final NavigableMap<Long, Set<String>> timers = new TreeMap<>();

    StateModel copy() {
        StateModel copy = new StateModel();
        for (int table = 0; table < tables.size(); table++) {
            copy.tables.get(table).putAll(tables.get(table));
            copy.horizons[table] = horizons[table];
        }
        segments.forEach((time, segment) -> copy.segments.put(time, new LinkedHashMap<>(segment)));
        timers.forEach((time, keys) -> copy.timers.put(time, new LinkedHashSet<>(keys)));
        return copy;
    }

    void expire(int table) {
        tables.get(table).values().removeIf(value -> value.expiry() <= horizons[table]);
    }

    boolean schedule(long time, String key) {
        return timers.computeIfAbsent(time, absent -> new LinkedHashSet<>()).add(key);
    }

    boolean cancel(long time, String key) {
        boolean removed = timers.containsKey(time) && timers.get(time).remove(key);
        timers.remove(time, Set.of());
        return removed;
    }

    Timer firstTimer() {
        return timers.isEmpty()
                ? null
                : new Timer(
                        timers.firstKey(),
                        timers.firstEntry().getValue().iterator().next());
    }
}
