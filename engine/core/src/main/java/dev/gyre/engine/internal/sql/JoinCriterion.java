package dev.gyre.engine.internal.sql;

import dev.gyre.operators.internal.expression.Literal;
import java.util.List;

/** Which rows of a join belong together. */
public sealed interface JoinCriterion {
    /** Every pair of rows. */
    JoinCriterion CROSS = new On(new Term.Typed(Literal.TRUE));

    /** Those for which a condition is true. */
    record On(Term condition) implements JoinCriterion {}

    /** Those that agree in the named columns. */
    record Using(List<String> columns, Position at) implements JoinCriterion {}

    /** Those that agree in all columns whose names they share. */
    record Natural() implements JoinCriterion {}
}
