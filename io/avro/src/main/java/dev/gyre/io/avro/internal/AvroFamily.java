package dev.gyre.io.avro.internal;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** Adds the functions of Avro to every session that has this module on its class path. */
public final class AvroFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Avro";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(AvroFunctions.class);
    }
}
