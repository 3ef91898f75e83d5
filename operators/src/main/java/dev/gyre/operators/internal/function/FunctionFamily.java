package dev.gyre.operators.internal.function;

import java.util.List;

/** A group of built-in functions, found by {@link java.util.ServiceLoader}. */
public interface FunctionFamily {
    /** Its heading in the reference. */
    String title();

    /** The classes whose {@link Scalar} and {@link Rule} methods it consists of. */
    List<Class<?>> classes();
}
