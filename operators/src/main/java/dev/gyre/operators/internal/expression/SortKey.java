package dev.gyre.operators.internal.expression;

import java.util.function.UnaryOperator;

/** One term of an {@code ORDER BY}. */
public record SortKey(Expression expression, boolean ascending, boolean nullsFirst) {
    public SortKey map(UnaryOperator<Expression> rewrite) {
        return new SortKey(rewrite.apply(expression), ascending, nullsFirst);
    }

    public String sql() {
        return expression.sql() + (ascending ? " ASC" : " DESC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
