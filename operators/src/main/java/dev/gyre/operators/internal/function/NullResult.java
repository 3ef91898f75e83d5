package dev.gyre.operators.internal.function;

/** How a function whose result is a primitive gives null: {@code return result.none();}. */
public final class NullResult {
    private boolean isNull;

    /** Makes the result null. The zero that it gives is for the function to return. */
    public byte none() {
        isNull = true;
        return 0;
    }

    /** Whether the call that just returned gave null. Readies this for the next. */
    public boolean take() {
        boolean wasNull = isNull;
        isNull = false;
        return wasNull;
    }
}
