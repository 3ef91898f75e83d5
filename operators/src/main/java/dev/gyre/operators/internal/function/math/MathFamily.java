package dev.gyre.operators.internal.function.math;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions of real numbers, and of numbers in other bases. */
public final class MathFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Mathematics";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(Buckets.class, Powers.class, Radixes.class, Trigonometry.class);
    }
}
