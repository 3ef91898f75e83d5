package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/**
 * Scans UTF-8 in place. Offsets count bytes. As in Spark, a string may hold malformed bytes: a byte that cannot start
 * a character counts as one, and nothing reads past the end.
 */
public final class Utf8 {
    public static final int REPLACEMENT = 0xFFFD;

    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private Utf8() {}

    /** The end of the bytes from {@code from} on that are ASCII. */
    public static int asciiEnd(Slice text, int from) {
        int at = from;
        while (at + Long.BYTES <= text.length() && (text.longAt(at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < text.length() && text.byteAt(at) >= 0) {
            at++;
        }
        return at;
    }

    public static boolean isAscii(Slice text) {
        return asciiEnd(text, 0) == text.length();
    }

    /** The start of the character after the one at {@code at}. */
    public static int next(Slice text, int at) {
        return Math.min(text.length(), at + width(text.byteAt(at)));
    }

    /** The start of the character that ends at {@code end}. */
    public static int previous(Slice text, int end) {
        int at = end - 1;
        while (at > 0 && end - at < 4 && isContinuation(text.byteAt(at))) {
            at--;
        }
        return at + width(text.byteAt(at)) >= end ? at : end - 1;
    }

    /** The offset that lies {@code characters} after {@code from}, or the end if that comes first. */
    public static int skip(Slice text, int from, long characters) {
        int at = from;
        for (long i = 0; i < characters && at < text.length(); i++) {
            at = next(text, at);
        }
        return at;
    }

    public static int length(Slice text) {
        return count(text, text.length());
    }

    /** The number of characters before an offset. */
    public static int count(Slice text, int end) {
        int count = Math.min(end, asciiEnd(text, 0));
        for (int at = count; at < end; at = next(text, at)) {
            count++;
        }
        return count;
    }

    /** The character at an offset, or {@link #REPLACEMENT} if it is malformed. */
    public static int codePointAt(Slice text, int at) {
        byte first = text.byteAt(at);
        if (first >= 0) {
            return first;
        }
        int width = width(first);
        if (width == 1 || wellFormedBytes(text, at) < width) {
            return REPLACEMENT;
        }
        int codePoint = first & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            codePoint = codePoint << 6 | (text.byteAt(at + i) & 0x3F);
        }
        return codePoint;
    }

    public static boolean isValid(Slice text) {
        for (int at = asciiEnd(text, 0); at < text.length(); at = next(text, at)) {
            if (wellFormedBytes(text, at) < width(text.byteAt(at))) {
                return false;
            }
        }
        return true;
    }

    /** Appends the text with a {@link #REPLACEMENT} for each longest run that starts a character and breaks off. */
    public static SliceBuilder appendValid(SliceBuilder out, Slice text) {
        for (int at = 0; at < text.length(); at = nextValid(text, at)) {
            out.appendCodePoint(codePointAt(text, at));
        }
        return out;
    }

    /** Replaces the content of {@code chars} with the text, made valid. */
    public static StringBuilder decode(Slice text, StringBuilder chars) {
        chars.setLength(0);
        for (int at = 0; at < text.length(); at = nextValid(text, at)) {
            int codePoint = codePointAt(text, at);
            if (Character.isBmpCodePoint(codePoint)) {
                chars.append((char) codePoint);
            } else {
                chars.append(Character.highSurrogate(codePoint)).append(Character.lowSurrogate(codePoint));
            }
        }
        return chars;
    }

    /** Appends some chars. Half a surrogate pair becomes a question mark. */
    public static SliceBuilder encode(SliceBuilder out, CharSequence chars, int from, int to) {
        int at = from;
        while (at < to) {
            int codePoint = at + 1 < to ? Character.codePointAt(chars, at) : chars.charAt(at);
            out.appendCodePoint(codePoint);
            at += Character.charCount(codePoint);
        }
        return out;
    }

    private static int nextValid(Slice text, int at) {
        return at + Math.max(1, wellFormedBytes(text, at));
    }

    /** How many bytes of the character at an offset are right, up to its width. */
    private static int wellFormedBytes(Slice text, int at) {
        int first = text.byteAt(at) & 0xFF;
        int width = width((byte) first);
        if (width == 1) {
            return first < 0x80 ? 1 : 0;
        }
        // The second byte's range rules out overlong forms, surrogates, and what lies beyond U+10FFFF.
        int lowest = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
        int highest = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
        int count = 1;
        while (count < width && at + count < text.length()) {
            int next = text.byteAt(at + count) & 0xFF;
            if (count == 1 ? next < lowest || next > highest : !isContinuation((byte) next)) {
                break;
            }
            count++;
        }
        return count;
    }

    private static int width(byte firstByte) {
        int first = firstByte & 0xFF;
        return first < 0xC2 || first > 0xF4 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
