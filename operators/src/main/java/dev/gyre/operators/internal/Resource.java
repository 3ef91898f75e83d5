package dev.gyre.operators.internal;

/**
 * Something large that a function reads and that a running query may replace between two rows, such as a model. It is
 * an attachment of the function's calls, and equal resources are loaded once.
 *
 * @param <T> one version, which never changes and which all threads share
 */
public interface Resource<T> {
    /** Loads the version that is current now, for those who have no other. */
    T load();
}
