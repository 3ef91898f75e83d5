package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The deferred values of one clause or {@code SELECT}. Until {@link Layers} builds their steps, each stands in
 * expressions as a column with a negative position, so that types resolve in one pass.
 */
final class Deferrals {
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Object, Integer> byKey = new HashMap<>();

    private record Entry(ColumnRef column, Deferred value, Set<Class<?>> kinds) {}

    static boolean isDeferred(Expression expression) {
        return expression instanceof ColumnRef column && column.index() < 0;
    }

    /** A column that stands for the value. */
    ColumnRef add(Deferred value, String name, DataType type, boolean nullable) {
        Set<Class<?>> kinds = new HashSet<>(Set.of(value.getClass()));
        value.inputs().forEach(input -> kinds.addAll(kinds(input)));
        ColumnRef column = new ColumnRef(~entries.size(), name, type, nullable);
        entries.add(new Entry(column, value, kinds));
        return column;
    }

    /** The same, but values with equal keys get one position. */
    ColumnRef share(Object key, Deferred value, String name, DataType type, boolean nullable) {
        if (!value.inputs().stream().allMatch(Expressions::isDeterministic)) {
            return add(value, name, type, nullable);
        }
        int position = byKey.computeIfAbsent(
                key, absent -> add(value, name, type, nullable).index());
        return new ColumnRef(position, name, type, nullable);
    }

    Deferred get(ColumnRef column) {
        return entries.get(~column.index()).value;
    }

    /** The columns that stand for values of a kind. */
    List<ColumnRef> all(Class<? extends Deferred> kind) {
        return entries.stream()
                .filter(entry -> kind.isInstance(entry.value))
                .map(Entry::column)
                .toList();
    }

    /** Whether an expression needs a value of this kind, even by way of another. */
    boolean needs(Expression expression, Class<? extends Deferred> kind) {
        return kinds(expression).contains(kind);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Throws if an expression has an aggregate or a window function. */
    void refuseAggregates(Expression expression, String condition, String place, String cure) {
        if (needs(expression, Deferred.Aggregated.class) || needs(expression, Deferred.Windowed.class)) {
            String what = needs(expression, Deferred.Windowed.class) ? "a window function" : "an aggregate";
            throw new GyreException(
                    condition, "%s cannot hold %s, as in %s. %s".formatted(place, what, expression.sql(), cure));
        }
    }

    private Set<Class<?>> kinds(Expression expression) {
        Set<Class<?>> kinds = new HashSet<>();
        Expressions.walk(expression, node -> {
            if (node instanceof ColumnRef column && column.index() < 0) {
                kinds.addAll(entries.get(~column.index()).kinds);
            }
        });
        return kinds;
    }
}
