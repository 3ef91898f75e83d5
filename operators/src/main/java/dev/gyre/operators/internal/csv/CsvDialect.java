package dev.gyre.operators.internal.csv;

import dev.gyre.operators.internal.text.FormatOptions;
import java.util.List;
import java.util.Set;

/**
 * How the fields and records of CSV are told apart. A byte of 0 turns its feature off.
 *
 * @param escape what goes before a quote inside quotes, or {@link #DETECT}
 * @param terminator what ends a record, or 0 for any of the three line breaks
 * @param multiLine whether a record may go on past its line inside quotes
 */
public record CsvDialect(
        String separator,
        byte quote,
        byte escape,
        byte comment,
        byte terminator,
        boolean trimLeading,
        boolean trimTrailing,
        boolean multiLine) {
    public static final List<String> KEYS = List.of(
            "sep", "delimiter", "quote", "escape", "lineSep", "ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace");

    /** The first quote inside quotes shows whether they are doubled or follow a backslash. */
    public static final byte DETECT = -1;

    public static CsvDialect of(FormatOptions options) {
        byte quote = options.character("quote", '"');
        return new CsvDialect(
                separator(options, quote),
                quote,
                options.has("escape") ? options.character("escape", '"') : DETECT,
                options.character("comment", '\0'),
                Set.of("\n", "\r", "\r\n").contains(options.get("lineSep", "\n"))
                        ? 0
                        : options.character("lineSep", '\0'),
                options.flag("ignoreLeadingWhiteSpace", false),
                options.flag("ignoreTrailingWhiteSpace", false),
                options.flag("multiLine", true));
    }

    private static String separator(FormatOptions options, byte quote) {
        String key = options.has("sep") ? "sep" : "delimiter";
        String separator = options.get(key, ",").replace("\\t", "\t").replace("\\\\", "\\");
        if (separator.isEmpty()
                || separator.chars().anyMatch(next -> next == '\n' || next == '\r' || (next == quote && quote != 0))) {
            throw options.invalid(key, "one or more characters, none of them the quote or a line break");
        }
        return separator;
    }

    public CsvDialect withEscape(byte newEscape) {
        return new CsvDialect(separator, quote, newEscape, comment, terminator, trimLeading, trimTrailing, multiLine);
    }

    public CsvDialect with(String newSeparator, byte newQuote, boolean newTrimLeading) {
        return new CsvDialect(
                newSeparator, newQuote, escape, comment, terminator, newTrimLeading, trimTrailing, multiLine);
    }
}
