package dev.gyre.api;

import org.jspecify.annotations.Nullable;

/** A user function of no arguments. */
@FunctionalInterface
public interface UDF0<R extends @Nullable Object> {
    R call() throws Exception;
}
