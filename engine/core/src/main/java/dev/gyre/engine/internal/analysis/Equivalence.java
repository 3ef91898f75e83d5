package dev.gyre.engine.internal.analysis;

import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;

/** Tells when expressions over one table mean the same, however their columns were spelt. */
final class Equivalence {
    private Equivalence() {}

    static String text(Expression expression) {
        return Expressions.canonical(expression, column -> "#" + column.index());
    }

    /** The expression with nameless columns, fit to be part of a key in a map. */
    static Expression anonymous(Expression expression) {
        return Expressions.mapColumns(
                expression, column -> new ColumnRef(column.index(), "", column.type(), column.nullable()));
    }
}
