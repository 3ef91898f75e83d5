package dev.gyre.api;

import java.util.List;

/** A list for each key, without nulls. Appending takes the same time however long it is. */
public interface ListState<T> {
    /** Whether the list has any element. */
    boolean exists();

    /** A copy of the list, oldest first. */
    List<T> get();

    void appendValue(T value);

    /** Replaces the list. */
    void put(List<? extends T> values);

    void clear();
}
