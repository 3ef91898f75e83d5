package dev.gyre.connector;

/** Which rows a streaming query emits. */
public enum OutputMode {
    /** Each row once, when it is final. */
    APPEND,
    /** A group's row whenever it changes. */
    UPDATE,
    /** The whole result after every batch. */
    COMPLETE
}
