package dev.gyre.engine.internal.runtime;

import java.util.HashMap;
import java.util.Map;

/** Tells apart things of one query that have the same identity, by their order. */
public final class DistinctKeys {
    private final Map<String, Integer> uses = new HashMap<>();

    public String of(String identity) {
        int use = uses.merge(identity, 1, Integer::sum);
        return use == 1 ? identity : identity + " #" + use;
    }
}
