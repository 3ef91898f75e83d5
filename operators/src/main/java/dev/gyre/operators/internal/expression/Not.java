package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** Three-valued negation. */
public record Not(Expression input) implements Expression {
    @Override
    public DataType type() {
        return DataType.BOOLEAN;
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
        return new Not(children.get(0));
    }

    @Override
    public String sql() {
        return input instanceof IsNull test ? "(" + test.input().sql() + " IS NOT NULL)" : "(NOT " + input.sql() + ")";
    }
}
