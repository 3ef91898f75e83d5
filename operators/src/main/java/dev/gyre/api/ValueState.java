package dev.gyre.api;

import org.jspecify.annotations.Nullable;

/** One value for each key. It is a copy: changing an object that was read or stored changes no state. */
public interface ValueState<T> {
    boolean exists();

    /** The value, or null if there is none. */
    @Nullable
    T get();

    /** Stores a value, which must not be null. */
    void update(T value);

    void clear();
}
