package dev.gyre.operators.internal.json;

/** Text that is not JSON. It has no stack trace, since a lenient reader may meet one for every row. */
final class MalformedJsonException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedJsonException(String reason) {
        super(reason, null, false, false);
    }
}
