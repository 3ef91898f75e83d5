package dev.gyre.operators.internal.aggregate;

import dev.gyre.operators.internal.expression.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Gives each different expression a column, so that what several aggregates read is computed once. */
public final class Arguments implements ToIntFunction<Expression> {
    private final Map<Expression, Integer> columns = new LinkedHashMap<>();

    @Override
    public int applyAsInt(Expression expression) {
        return columns.computeIfAbsent(expression, unused -> columns.size());
    }

    /** What to project: the expressions asked for so far, in the order of their columns. */
    public List<Expression> expressions() {
        return List.copyOf(columns.keySet());
    }
}
