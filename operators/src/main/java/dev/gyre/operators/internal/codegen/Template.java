package dev.gyre.operators.internal.codegen;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;

/**
 * A small class of which there are several {@link Copies}, also within one operator. A copy is hidden, and has no name. So the class
 * has one constructor, no lambda and no nested class, and is used only through its role.
 */
public final class Template<T> {
    private final MethodHandles.Lookup neighbour;
    private final Class<T> role;
    private final Class<? extends T> type;

    /** Takes the lookup of a class in the same package. That must be another class, or each copy would make the template again. */
    public Template(MethodHandles.Lookup neighbour, Class<T> role, Class<? extends T> type) {
        this.neighbour = neighbour;
        this.role = role;
        this.type = type;
    }

    String name() {
        return type.getName();
    }

    Class<T> role() {
        return role;
    }

    Constructor<?> original() {
        return ClassFiles.constructor(type);
    }

    Constructor<?> copy() {
        byte[] bytecode = ClassFiles.bytecode(type);
        try {
            return ClassFiles.constructor(
                    bytecode.length == 0
                            ? type
                            : neighbour.defineHiddenClass(bytecode, true).lookupClass());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Cannot copy " + type, e);
        }
    }
}
