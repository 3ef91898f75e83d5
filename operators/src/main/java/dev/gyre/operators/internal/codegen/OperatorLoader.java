package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.Operator;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Defines the classes of the operators' packages again, for one place in a query. Their public records, enums and interfaces are not
 * copied, since those pass between the planner and the copies. So a copy may use only the public members of such a type, and none
 * of them may name a class that is copied. A record that is compared must be public too, since the JDK keeps the last one's loader alive.
 */
public final class OperatorLoader extends ClassLoader {
    private static final Set<String> PACKAGES = Stream.of(
                    "aggregate.group",
                    "dedup",
                    "join",
                    "over",
                    "over.timeline",
                    "process",
                    "sort",
                    "stateless",
                    "window")
            .map(name -> Operator.class.getPackageName() + "." + name)
            .collect(Collectors.toUnmodifiableSet());

    OperatorLoader(String place) {
        super("gyre-" + place, OperatorLoader.class.getClassLoader());
    }

    public static boolean copies(Class<?> type) {
        boolean shared =
                Modifier.isPublic(type.getModifiers()) && (type.isInterface() || type.isRecord() || type.isEnum());
        return PACKAGES.contains(type.getPackageName()) && !shared;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return copyOf(Class.forName(name, false, getParent()));
    }

    /** The class itself, unless it is one to be copied. */
    synchronized Class<?> copyOf(Class<?> type) {
        byte[] bytecode = copies(type) ? ClassFiles.bytecode(type) : new byte[0];
        if (bytecode.length == 0) {
            return type;
        }
        Class<?> known = findLoadedClass(type.getName());
        return known != null
                ? known
                : defineClass(type.getName(), bytecode, 0, bytecode.length, type.getProtectionDomain());
    }
}
