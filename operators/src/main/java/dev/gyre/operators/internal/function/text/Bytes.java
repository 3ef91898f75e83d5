package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Finds bytes among bytes. In UTF-8, a match of whole characters starts at a character. */
public final class Bytes {
    public static final int NOT_FOUND = -1;

    /** Up to this length, comparing the needle afresh at each place costs at most a small factor. */
    private static final int SHORT_NEEDLE = 32;

    private static final long HASH_FACTOR = 0x9E37_79B9_7F4A_7C15L;

    private Bytes() {}

    public static boolean matchesAt(Slice text, int at, Slice part) {
        return at >= 0 && at <= text.length() - part.length() && equal(text, at, part, 0, part.length());
    }

    public static boolean equal(Slice left, int leftFrom, Slice right, int rightFrom, int length) {
        for (int i = 0; i < length; i++) {
            if (left.byteAt(leftFrom + i) != right.byteAt(rightFrom + i)) {
                return false;
            }
        }
        return true;
    }

    /** The first match that starts at or after {@code from}, or {@link #NOT_FOUND}. */
    public static int indexOf(Slice text, Slice needle, int from) {
        return search(text, needle, from, 1);
    }

    /** The last match that starts at or before {@code from}, or {@link #NOT_FOUND}. */
    public static int lastIndexOf(Slice text, Slice needle, int from) {
        return search(text, needle, Math.min(from, text.length() - needle.length()), -1);
    }

    private static int search(Slice text, Slice needle, int from, int step) {
        int last = text.length() - needle.length();
        if (from < 0 || from > last) {
            return NOT_FOUND;
        }
        if (needle.length() > SHORT_NEEDLE) {
            return searchByHash(text, needle, from, step);
        }
        for (int at = from; at >= 0 && at <= last; at += step) {
            if (equal(text, at, needle, 0, needle.length())) {
                return at;
            }
        }
        return NOT_FOUND;
    }

    /** Rolls a hash along the text (Rabin and Karp), so a long needle that nearly matches everywhere stays cheap. */
    private static int searchByHash(Slice text, Slice needle, int from, int step) {
        int length = needle.length();
        int leading = step > 0 ? 0 : length - 1;
        long wanted = 0;
        long seen = 0;
        long leavingFactor = 1;
        for (int i = 0; i < length; i++) {
            wanted = wanted * HASH_FACTOR + needle.byteAt(leading + i * step);
            seen = seen * HASH_FACTOR + text.byteAt(from + leading + i * step);
            leavingFactor *= HASH_FACTOR;
        }
        int at = from;
        while (seen != wanted || !equal(text, at, needle, 0, length)) {
            int entering = at + leading + length * step;
            if (entering < 0 || entering >= text.length()) {
                return NOT_FOUND;
            }
            seen = seen * HASH_FACTOR + text.byteAt(entering) - text.byteAt(at + leading) * leavingFactor;
            at += step;
        }
        return at;
    }

    /** Appends the bytes from one offset up to another. */
    public static SliceBuilder append(SliceBuilder out, Slice text, int from, int to) {
        return out.append(text.buffer(), text.offset() + from, to - from);
    }

    /** Lowers an ASCII letter, and leaves all else. */
    public static int toLowerAscii(int character) {
        return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
    }

    /** Whether the text has these bytes at an offset, but for the case of ASCII letters. */
    public static boolean matchesIgnoringCase(Slice text, int at, Slice part) {
        if (at > text.length() - part.length()) {
            return false;
        }
        for (int i = 0; i < part.length(); i++) {
            if (toLowerAscii(text.byteAt(at + i)) != toLowerAscii(part.byteAt(i))) {
                return false;
            }
        }
        return true;
    }
}
