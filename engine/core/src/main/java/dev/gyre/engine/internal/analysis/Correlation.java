package dev.gyre.engine.internal.analysis;

import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row around a subquery. While the subquery is analysed, the columns that it takes from that row stand in its plan
 * at positions that no table has; {@link Decorrelator} then turns them into the condition of a join.
 */
final class Correlation {
    private static final int FIRST_POSITION = 1 << 30;

    private final Scope scope;
    private final List<Expression> captured = new ArrayList<>();

    Correlation(Scope scope) {
        this.scope = scope;
    }

    static boolean isOuter(Expression expression) {
        return expression instanceof ColumnRef column && column.index() >= FIRST_POSITION;
    }

    static boolean usesOuter(Expression expression) {
        return Expressions.contains(expression, Correlation::isOuter);
    }

    /** A reference to the outer value with this number. */
    static ColumnRef reference(int number, Expression value) {
        return new ColumnRef(FIRST_POSITION + number, value.sql(), value.type(), true);
    }

    static int number(ColumnRef reference) {
        return reference.index() - FIRST_POSITION;
    }

    @Nullable
    Expression find(Term.Name name) {
        Scope.Match match = scope.match(name);
        if (match == null) {
            return null;
        }
        if (!captured.contains(match.column())) {
            captured.add(match.column());
        }
        return scope.fields(reference(captured.indexOf(match.column()), match.column()), name, match.parts());
    }

    List<Expression> captured() {
        return List.copyOf(captured);
    }
}
