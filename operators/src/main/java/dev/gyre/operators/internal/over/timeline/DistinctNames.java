package dev.gyre.operators.internal.over.timeline;

import java.util.HashMap;
import java.util.Map;

/** Numbers the names that repeat, as those of two joined tables' columns can. */
public final class DistinctNames {
    private final Map<String, Integer> uses = new HashMap<>();

    public String add(String name) {
        int use = uses.merge(name, 1, Integer::sum);
        return use == 1 ? name : name + " #" + use;
    }
}
