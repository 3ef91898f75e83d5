package dev.gyre.operators.internal.function.core;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The operators, and the functions that the language itself rests on. */
public final class CoreFunctions implements FunctionFamily {
    @Override
    public String title() {
        return "Operators, conditions and lambdas";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(
                Arithmetic.class,
                Rounding.class,
                Bitwise.class,
                Predicates.class,
                Conditionals.class,
                Constructors.class,
                Subscripts.class,
                ArrayLambdas.class,
                MapLambdas.class,
                ArraySort.class,
                RandomFunctions.class,
                Diagnostics.class,
                CastFunctions.class);
    }
}
