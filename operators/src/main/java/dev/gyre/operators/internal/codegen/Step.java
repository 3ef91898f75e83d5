package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** One of a run of stateless steps that are compiled into a single operator. Each reads the columns of the one before. */
public sealed interface Step {
    /** Drops the rows for which the condition is not true. */
    record Where(Expression condition) implements Step {}

    /** Replaces the columns. */
    record Select(List<Expression> expressions) implements Step {
        public Select {
            expressions = List.copyOf(expressions);
        }
    }
}
