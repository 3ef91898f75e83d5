package dev.gyre.io.jdbc.internal;

import dev.gyre.connector.Options;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A name such as {@code sales."Orders"}, in its parts as they were written. It reaches the database only in quotes. */
record TableName(List<String> parts) {
    private static final Pattern PART =
            Pattern.compile("\\G(\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|[^.\"`]++)(?:\\.(?!\\z)|\\z)");

    static TableName of(Options options, String key) {
        String text = options.require(key).strip();
        List<String> parts = new ArrayList<>();
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            parts.add(part.group(1));
        }
        if (parts.isEmpty() || end < text.length()) {
            throw options.invalid(key, "a table's name, such as orders or sales.\"Orders\"");
        }
        return new TableName(parts);
    }

    /** Another table of the same schema. */
    TableName sibling(String name) {
        return new TableName(Stream.concat(parts.stream().limit(parts.size() - 1L), Stream.of(name))
                .toList());
    }

    /** A part without quotes gets the case that the database would give it. */
    String sql(Connection connection) throws SQLException {
        DatabaseMetaData rules = connection.getMetaData();
        List<String> quoted = new ArrayList<>();
        for (String part : parts) {
            String mark = part.substring(0, 1);
            String name = part;
            if (mark.equals("\"") || mark.equals("`")) {
                name = part.substring(1, part.length() - 1).replace(mark + mark, mark);
            } else if (rules.storesLowerCaseIdentifiers()) {
                name = part.toLowerCase(Locale.ROOT);
            } else if (rules.storesUpperCaseIdentifiers()) {
                name = part.toUpperCase(Locale.ROOT);
            }
            quoted.add(quote(connection, name));
        }
        return String.join(".", quoted);
    }

    static String quote(Connection connection, String name) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString();
        if (mark.isBlank()) {
            throw new SQLFeatureNotSupportedException("The database has no way to quote a name.");
        }
        return mark + name.replace(mark, mark + mark) + mark;
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
