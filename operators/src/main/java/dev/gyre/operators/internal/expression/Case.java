package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.ArrayList;
import java.util.List;

/** The result of the first branch whose condition is true. No other result is evaluated. */
public record Case(List<When> branches, Expression otherwise) implements Expression {
    /** One branch. */
    public record When(Expression condition, Expression result) {}

    public Case {
        branches = List.copyOf(branches);
    }

    /** The case that {@link #children} describes: each condition followed by its result, and the default last. */
    public static Case of(List<Expression> children) {
        List<When> branches = new ArrayList<>();
        for (int i = 0; i + 1 < children.size(); i += 2) {
            branches.add(new When(children.get(i), children.get(i + 1)));
        }
        return new Case(branches, children.get(children.size() - 1));
    }

    @Override
    public DataType type() {
        return otherwise.type();
    }

    @Override
    public boolean nullable() {
        return otherwise.nullable() || branches.stream().anyMatch(branch -> branch.result.nullable());
    }

    @Override
    public List<Expression> children() {
        List<Expression> children = new ArrayList<>();
        for (When branch : branches) {
            children.add(branch.condition);
            children.add(branch.result);
        }
        children.add(otherwise);
        return children;
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return of(children);
    }

    @Override
    public String sql() {
        StringBuilder text = new StringBuilder("CASE");
        for (When branch : branches) {
            text.append(" WHEN ")
                    .append(branch.condition.sql())
                    .append(" THEN ")
                    .append(branch.result.sql());
        }
        if (!(otherwise instanceof Literal literal && literal.value() == null)) {
            text.append(" ELSE ").append(otherwise.sql());
        }
        return text.append(" END").toString();
    }
}
