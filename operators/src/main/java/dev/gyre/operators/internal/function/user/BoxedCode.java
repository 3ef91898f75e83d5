package dev.gyre.operators.internal.function.user;

import org.jspecify.annotations.Nullable;

/** A user's lambda of any arity. */
@FunctionalInterface
public interface BoxedCode {
    @Nullable
    Object call(@Nullable Object[] arguments) throws Exception;
}
