package dev.gyre.operators.internal.function.interval;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions of intervals, and the operators on them and on dates and timestamps. */
public final class IntervalFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Intervals";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(IntervalConstructors.class, TimeOperators.class);
    }
}
