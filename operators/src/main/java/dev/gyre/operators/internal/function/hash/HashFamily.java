package dev.gyre.operators.internal.function.hash;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** Digests of bytes, and hashes of any values. */
public final class HashFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Hashes";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(Digests.class, ValueHashes.class);
    }
}
