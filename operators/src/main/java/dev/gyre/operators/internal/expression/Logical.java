package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.ArrayList;
import java.util.List;

/** Three-valued AND or OR of two or more terms, evaluated from the left until one decides. Nested terms of the same kind are flattened. */
public record Logical(Kind kind, List<Expression> terms) implements Expression {
    /** The connective. */
    public enum Kind {
        AND,
        OR
    }

    public Logical {
        List<Expression> flat = new ArrayList<>();
        for (Expression term : terms) {
            flat.addAll(term instanceof Logical nested && nested.kind == kind ? nested.terms : List.of(term));
        }
        terms = List.copyOf(flat);
    }

    @Override
    public DataType type() {
        return DataType.BOOLEAN;
    }

    @Override
    public boolean nullable() {
        return Expressions.anyNullable(terms);
    }

    @Override
    public List<Expression> children() {
        return terms;
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Logical(kind, children);
    }

    @Override
    public String sql() {
        StringBuilder text = new StringBuilder("(".repeat(terms.size() - 1))
                .append(terms.get(0).sql());
        for (Expression term : terms.subList(1, terms.size())) {
            text.append(' ').append(kind).append(' ').append(term.sql()).append(')');
        }
        return text.toString();
    }
}
