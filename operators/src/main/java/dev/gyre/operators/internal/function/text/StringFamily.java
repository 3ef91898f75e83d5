package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions on strings and bytes. */
public final class StringFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Strings";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(
                Casing.class,
                Characters.class,
                Charsets.class,
                Encodings.class,
                Joining.class,
                Padding.class,
                Replacing.class,
                Searching.class,
                Similarity.class,
                Substrings.class,
                Trimming.class,
                Urls.class);
    }
}
