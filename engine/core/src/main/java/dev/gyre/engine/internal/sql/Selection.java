package dev.gyre.engine.internal.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@code SELECT} makes of the rows that have passed its {@code WHERE}. */
public record Selection(
        List<Term> items,
        boolean distinct,
        @Nullable Grouping grouping,
        @Nullable Term having,
        Map<String, WindowSpecification> windows,
        @Nullable Term qualify,
        List<Term.Ordered> orderBy) {

    public static Selection of(List<Term> items) {
        return of(items, null);
    }

    public static Selection of(List<Term> items, @Nullable Grouping grouping) {
        return new Selection(items, false, grouping, null, Map.of(), null, List.of());
    }

    public Selection withHaving(Term condition) {
        return new Selection(items, distinct, grouping, condition, windows, qualify, orderBy);
    }

    public Selection orderedBy(List<Term.Ordered> order) {
        return new Selection(items, distinct, grouping, having, windows, qualify, order);
    }
}
