package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;
import java.util.stream.Stream;

/** Whether a value equals one of the candidates, which have its type. Null if none does and a null is involved. */
public record In(Expression value, List<Expression> candidates) implements Expression {
    public In {
        candidates = List.copyOf(candidates);
    }

    @Override
    public DataType type() {
        return DataType.BOOLEAN;
    }

    @Override
    public boolean nullable() {
        return value.nullable() || Expressions.anyNullable(candidates);
    }

    @Override
    public List<Expression> children() {
        return Stream.concat(Stream.of(value), candidates.stream()).toList();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new In(children.get(0), children.subList(1, children.size()));
    }

    @Override
    public String sql() {
        return "(" + value.sql() + " IN (" + Expressions.join(candidates, ", ") + "))";
    }
}
