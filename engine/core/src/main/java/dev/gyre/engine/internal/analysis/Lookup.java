package dev.gyre.engine.internal.analysis;

import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.Expression;
import org.jspecify.annotations.Nullable;

/** What names mean in one clause. */
@FunctionalInterface
interface Lookup {
    /** The value of a name, or null if the clause does not know it. */
    @Nullable
    Expression find(Term.Name name, boolean insideAggregate);
}
