package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** What the nearest enclosing {@link Lambda} or {@link Let} binds to this name. */
public record Variable(String name, DataType type, boolean nullable) implements Expression {
    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }

    @Override
    public String sql() {
        return name;
    }
}
