package dev.gyre.operators.internal.text;

import dev.gyre.operators.internal.row.Slice;

/** Quotes a piece of input in a message: short, on one line, and with nothing that a terminal would obey. */
public final class Excerpt {
    private static final int MOST_BYTES = 60;

    private Excerpt() {}

    public static String of(Slice text) {
        int length = Math.min(text.length(), MOST_BYTES);
        while (length > 0 && length < text.length() && (text.byteAt(length) & 0xC0) == 0x80) {
            length--;
        }
        String start = new Slice().wrap(text, 0, length).toString();
        return "'" + visible(start) + (length < text.length() ? "...'" : "'");
    }

    public static String of(String text) {
        return of(Slice.of(text));
    }

    /** The text with its control characters spelled out. */
    public static String visible(String text) {
        StringBuilder shown = new StringBuilder();
        text.chars().forEach(next -> {
            switch (next) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> shown.append(Character.isISOControl(next) ? "\\u%04x".formatted(next) : (char) next);
            }
        });
        return shown.toString();
    }
}
