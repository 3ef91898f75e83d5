package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.expression.Expression;
import org.jspecify.annotations.Nullable;

/** Makes the expression for a call, or gives null if the arguments are not its kind. */
@FunctionalInterface
public interface Resolver {
    @Nullable
    Expression resolve(Invocation call);
}
