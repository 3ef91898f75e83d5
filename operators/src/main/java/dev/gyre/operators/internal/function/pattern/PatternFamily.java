package dev.gyre.operators.internal.function.pattern;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions that match strings against patterns. */
public final class PatternFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Patterns";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(Likes.class, Regexes.class);
    }
}
