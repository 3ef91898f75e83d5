package dev.gyre.io.internal.text;

import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.io.internal.Contexts;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the formats that are text have in common.
 *
 * @param encoding null to find it for each file
 * @param lineSeparator null for any of the three line breaks
 */
public record TextOptions(
        @Nullable Charset encoding, @Nullable String lineSeparator, int maxRecordBytes) {
    public static final List<String> KEYS = List.of("encoding", "charset", "lineSep");

    public static TextOptions of(ConnectorContext context) {
        Options options = context.options();
        String lineSeparator = options.get("lineSep");
        if (lineSeparator != null && lineSeparator.isEmpty()) {
            throw options.invalid("lineSep", "one or more characters");
        }
        return new TextOptions(
                encoding(options), lineSeparator, Contexts.settings(context).maxRowBytes());
    }

    private static @Nullable Charset encoding(Options options) {
        String key = options.get("encoding") == null ? "charset" : "encoding";
        String name = options.get(key);
        try {
            return name == null ? null : Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw options.invalid(key, "an encoding such as UTF-8, UTF-16LE or windows-1252");
        }
    }
}
