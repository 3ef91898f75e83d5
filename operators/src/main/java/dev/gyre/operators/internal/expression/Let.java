package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Evaluates a value once for a body that uses it several times, where a copy would be large or give another value. */
public record Let(Variable variable, Expression value, Expression body) implements Expression {
    private static final int MOST_NODES_COPIED = 32;

    /** What {@code body} makes of the value, which it may use any number of times. */
    public static Expression share(Expression value, UnaryOperator<Expression> body) {
        int nodes = Expressions.size(value);
        if (nodes <= MOST_NODES_COPIED && Expressions.isDeterministic(value)) {
            return body.apply(value);
        }
        Variable variable = new Variable("$shared", value.type(), true);
        return new Let(variable, value, body.apply(variable));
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
        return List.of(value, body);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Let(variable, children.get(0), children.get(1));
    }

    @Override
    public String sql() {
        return "(" + body.sql() + " WITH " + variable.sql() + " = " + value.sql() + ")";
    }
}
