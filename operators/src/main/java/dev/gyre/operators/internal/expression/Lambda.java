package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** An argument of a higher-order function. Its type is that of its body. */
public record Lambda(List<Variable> parameters, Expression body) implements Expression {
    public Lambda {
        parameters = List.copyOf(parameters);
    }

    @Override
    public DataType type() {
        return body.type();
    }

    @Override
    public boolean nullable() {
        return body.nullable();
    }

    @Override
    public List<Expression> children() {
        return List.of(body);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Lambda(parameters, children.get(0));
    }

    @Override
    public String sql() {
        return "(" + Expressions.join(parameters, ", ") + ") -> " + body.sql();
    }
}
