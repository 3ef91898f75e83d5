package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** The first of several values of one type that is not null. Those after it are not evaluated. */
public record Coalesce(List<Expression> children) implements Expression {
    public Coalesce {
        children = List.copyOf(children);
    }

    @Override
    public DataType type() {
        return children.get(0).type();
    }

    @Override
    public boolean nullable() {
        return children.stream().allMatch(Expression::nullable);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Coalesce(children);
    }

    @Override
    public String sql() {
        return Call.sql("coalesce", children);
    }
}
