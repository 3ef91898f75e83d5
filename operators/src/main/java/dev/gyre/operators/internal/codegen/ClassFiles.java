package dev.gyre.operators.internal.codegen;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.stream.Stream;

/** What it takes to define a class again. */
final class ClassFiles {
    private static final ClassValue<byte[]> BYTECODE = new ClassValue<>() {
        @Override
        protected byte[] computeValue(Class<?> type) {
            try (InputStream file =
                    type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
                return file == null ? new byte[0] : file.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    };

    private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            Constructor<?> constructor = Stream.of(type.getDeclaredConstructors())
                    .max(Comparator.comparing(each -> Modifier.isPublic(each.getModifiers())))
                    .orElseThrow();
            constructor.setAccessible(true);
            return constructor;
        }
    };

    private ClassFiles() {}

    /** Empty if a host's loader does not show class files. The class itself then does as well as a copy, but slower. */
    static byte[] bytecode(Class<?> type) {
        return BYTECODE.get(type);
    }

    /** The public one, or else the only one. */
    static Constructor<?> constructor(Class<?> type) {
        return CONSTRUCTORS.get(type);
    }
}
