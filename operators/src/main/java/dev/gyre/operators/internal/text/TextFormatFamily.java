package dev.gyre.operators.internal.text;

import dev.gyre.operators.internal.csv.CsvFunctions;
import dev.gyre.operators.internal.function.FunctionFamily;
import dev.gyre.operators.internal.json.JsonFunctions;
import java.util.List;

/** The functions that read and write JSON and CSV. */
public final class TextFormatFamily implements FunctionFamily {
    @Override
    public String title() {
        return "JSON and CSV";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(JsonFunctions.class, CsvFunctions.class);
    }
}
