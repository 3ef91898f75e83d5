package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** Whether a value is null. {@code IS NOT NULL} is the {@link Not} of this. */
public record IsNull(Expression input) implements Expression {
    @Override
    public DataType type() {
        return DataType.BOOLEAN;
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public List<Expression> children() {
        return List.of(input);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new IsNull(children.get(0));
    }

    @Override
    public String sql() {
        return "(" + input.sql() + " IS NULL)";
    }
}
