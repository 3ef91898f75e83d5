package dev.gyre.operators.internal;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;

/** The configuration that decides what a query computes and refuses. */
public record Settings(ZoneId zone, Map<Limit, Long> limits) {
    public static final Settings DEFAULT = new Settings(ZoneOffset.UTC, Map.of());

    public Settings {
        limits = Map.copyOf(limits);
    }

    public long limit(Limit limit) {
        return limits.getOrDefault(limit, limit.defaultValue());
    }

    public int maxRowBytes() {
        return Math.toIntExact(limit(Limit.ROW_BYTES));
    }
}
