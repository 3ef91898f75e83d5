package dev.gyre.cli.internal;

/** How a command ended, and so its exit code. */
enum Status {
    OK(0),
    /** The query was sound, and failed while it ran. */
    FAILED(1),
    BAD_USAGE(2),
    /** The query was refused before it ran. */
    BAD_QUERY(3);

    private final int code;

    Status(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }
}
