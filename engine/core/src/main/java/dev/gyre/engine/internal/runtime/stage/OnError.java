package dev.gyre.engine.internal.runtime.stage;

/** What becomes of a row that cannot be decoded, or on which an expression fails. */
public enum OnError {
    FAIL,
    DROP,
    DEAD_LETTER
}
