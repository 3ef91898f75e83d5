package dev.gyre.operators.internal;

import dev.gyre.api.GyreException;
import org.jspecify.annotations.Nullable;

/**
 * A failure that one row's values caused, in an expression or a user function. This is the only kind that
 * {@code onError} may forgive and that a call keeps to itself; any other exception fails the query.
 */
public final class DataException extends GyreException {
    private static final long serialVersionUID = 1;

    public DataException(String condition, String reason) {
        super(condition, reason);
    }

    public DataException(String condition, String reason, @Nullable Throwable cause) {
        super(condition, reason, cause);
    }
}
