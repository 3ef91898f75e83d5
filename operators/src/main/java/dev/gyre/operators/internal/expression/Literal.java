package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constant, held as the Java object that {@link Row#get} gives for its type. */
public record Literal(@Nullable Object value, DataType type) implements Expression {
    @Override
    public boolean nullable() {
        return value == null;
    }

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
        return value == null ? "NULL" : value.toString();
    }
}
