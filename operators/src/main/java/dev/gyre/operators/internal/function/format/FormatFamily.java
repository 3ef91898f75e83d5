package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions that write and read values by a pattern. */
public final class FormatFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Formatting and parsing";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(DatetimeFormats.class, NumberFormats.class, Printf.class);
    }
}
