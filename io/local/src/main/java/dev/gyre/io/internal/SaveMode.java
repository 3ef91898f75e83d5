package dev.gyre.io.internal;

import dev.gyre.connector.ConnectorContext;

/** What a batch does about the data that its destination already holds. A stream always appends. */
public enum SaveMode {
    APPEND,
    OVERWRITE,
    ERROR_IF_EXISTS,
    IGNORE;

    public static SaveMode of(ConnectorContext context) {
        SaveMode mode = context.options().getChoice("saveMode", APPEND);
        if (context.streaming() && mode != APPEND) {
            throw context.options().invalid("saveMode", "append for a stream");
        }
        return mode;
    }
}
