package dev.gyre.operators.internal.text;

import java.util.stream.Stream;

/** What becomes of a record that is malformed, or has a value that does not fit its column. */
public enum ParseMode {
    /** What cannot be read is null. */
    PERMISSIVE,
    DROPMALFORMED,
    FAILFAST;

    /** The condition of a record that fails under {@link #FAILFAST}. */
    public static final String MALFORMED = "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION";

    public static ParseMode of(FormatOptions options, ParseMode otherwise) {
        String given = options.get("mode", otherwise.name());
        return Stream.of(values())
                .filter(mode -> mode.name().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> options.invalid("mode", "PERMISSIVE, DROPMALFORMED or FAILFAST"));
    }
}
