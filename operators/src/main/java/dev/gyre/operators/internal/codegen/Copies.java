package dev.gyre.operators.internal.codegen;

import java.lang.reflect.Constructor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The copies of classes that one query runs. The JIT keeps one profile for each call in a class, so a call that all operators share
 * meets many classes, and can be neither inlined nor predicted. The same call in a copy meets one.
 *
 * <p>A place in the query keeps its copies in the warm-up, in every lane and in later versions, and so keeps what the JIT made of them.
 * They are unloaded with the query. Any thread may use this.
 */
public final class Copies {
    /** Gives the classes themselves, which take no time to load and may be compiled already. That suits a run that can be short. */
    public static final Copies NONE = new Copies(false);

    private final boolean made;
    private final Map<String, OperatorLoader> loaders = new HashMap<>();
    private final Map<String, Constructor<?>> constructors = new HashMap<>();

    public Copies() {
        this(true);
    }

    private Copies(boolean made) {
        this.made = made;
    }

    /** An instance of a place's copy of a small class. */
    public <T> T create(Template<T> template, String place, @Nullable Object... arguments) {
        return template.role().cast(Injector.construct(made ? copy(template, place) : template.original(), arguments));
    }

    /** An operator that has a place's copy of all its classes. It has one constructor, and can be used only in its role. */
    public <T> T create(Class<T> role, Class<? extends T> operator, String place, @Nullable Object... arguments) {
        return role.cast(
                Injector.construct(made ? copy(operator, place) : ClassFiles.constructor(operator), arguments));
    }

    private synchronized Constructor<?> copy(Template<?> template, String place) {
        return constructors.computeIfAbsent(template.name() + place, unused -> template.copy());
    }

    private synchronized Constructor<?> copy(Class<?> operator, String place) {
        return constructors.computeIfAbsent(
                operator.getName() + place,
                unused -> ClassFiles.constructor(
                        loaders.computeIfAbsent(place, OperatorLoader::new).copyOf(operator)));
    }
}
