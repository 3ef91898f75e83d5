package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** An expression under the text that the user wrote, for functions that are defined by others. It computes nothing. */
public record Labeled(String sql, Expression input) implements Expression {
    @Override
    public DataType type() {
        return input.type();
    }

    @Override
    public boolean nullable() {
        return input.nullable();
    }

    @Override
    public List<Expression> children() {
        return List.of(input);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Labeled(sql, children.get(0));
    }
}
