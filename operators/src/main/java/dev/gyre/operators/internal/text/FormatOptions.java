package dev.gyre.operators.internal.text;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a text format, given to a reader, a writer or a function such as {@code from_json}. */
public final class FormatOptions {
    public static final FormatOptions NONE = new FormatOptions(Map.of());

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public FormatOptions(Map<String, String> values) {
        this.values.putAll(values);
    }

    /** The keys of several lists as one. */
    @SafeVarargs
    public static List<String> keys(List<String>... lists) {
        return Stream.of(lists).flatMap(List::stream).distinct().toList();
    }

    /** Refuses any key that is not among the known ones, and offers the nearest that is. */
    public FormatOptions allowOnly(List<String> known) {
        for (String key : values.keySet()) {
            if (known.stream().noneMatch(key::equalsIgnoreCase)) {
                throw new GyreException(
                        "UNKNOWN_OPTION", "There is no option " + key + "." + Names.suggest(key, known));
            }
        }
        return this;
    }

    public FormatOptions withDefault(String key, String value) {
        FormatOptions copy = new FormatOptions(values);
        copy.values.putIfAbsent(key, value);
        return copy;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FormatOptions that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return List.copyOf(values.values()).hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    public @Nullable String get(String key) {
        return values.get(key);
    }

    public String get(String key, String otherwise) {
        return values.getOrDefault(key, otherwise);
    }

    public boolean flag(String key, boolean otherwise) {
        String value = get(key, Boolean.toString(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(key, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    /** One ASCII character, or 0 for the empty string, which turns its feature off. */
    public byte character(String key, char otherwise) {
        String value = get(key, String.valueOf(otherwise));
        if (value.length() > 1 || (value.length() == 1 && value.charAt(0) >= 0x80)) {
            throw invalid(key, "one ASCII character");
        }
        return value.isEmpty() ? 0 : (byte) value.charAt(0);
    }

    public GyreException invalid(String key, String expected) {
        return new GyreException(
                "INVALID_OPTION_VALUE", "The option %s must be %s, not '%s'.".formatted(key, expected, get(key)));
    }
}
