package dev.gyre.operators.internal.function.collection;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions of arrays and maps that take no lambda. */
public final class CollectionFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Arrays and maps";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(
                ArrayEditing.class,
                ArrayLookups.class,
                ArrayOrders.class,
                ArraySets.class,
                MapFunctions.class,
                Sequences.class);
    }
}
