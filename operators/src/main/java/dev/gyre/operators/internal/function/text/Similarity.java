package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Arrays;

/** How alike two strings are, as when names are matched. */
public final class Similarity {
    /** The digit of each letter. Vowels, with 0, part equal digits; H and W, with 7, do not. */
    private static final String SOUNDEX_DIGITS = "01230127022455012623017202";

    private static final int SOUNDEX_LENGTH = 4;
    private static final int WINKLER_PREFIX = 4;
    private static final double WINKLER_WEIGHT = 0.1;

    private Similarity() {}

    /** Working memory that keeps its capacity. */
    public static final class Numbers {
        private final StringBuilder chars = new StringBuilder();
        private int[] values = new int[16];
        private int size;

        private int[] resize(int newSize) {
            if (newSize > values.length) {
                values = new int[Math.max(newSize, 2 * values.length)];
            }
            size = newSize;
            return values;
        }

        /** In UTF-16, where an emoji counts twice. */
        private int[] decodeChars(Slice text) {
            resize(Utf8.decode(text, chars).length());
            for (int i = 0; i < size; i++) {
                values[i] = chars.charAt(i);
            }
            return values;
        }

        private int[] decode(Slice text) {
            resize(Utf8.length(text));
            for (int i = 0, at = 0; i < size; i++, at = Utf8.next(text, at)) {
                values[i] = Utf8.codePointAt(text, at);
            }
            return values;
        }
    }

    @Scalar(
            name = "levenshtein",
            doc =
                    "How many characters must be added, removed or changed to turn one string into the other; -1 if that is more "
                            + "than the threshold.")
    public static int levenshtein(Slice left, Slice right, Numbers lefts, Numbers rights, Numbers costs, Steps steps) {
        return levenshtein(left, right, Integer.MAX_VALUE, lefts, rights, costs, steps);
    }

    /** Keeps one row of the table of distances, and of it only the band that is within the threshold of the diagonal. */
    @Scalar(name = "levenshtein")
    public static int levenshtein(
            Slice left, Slice right, int threshold, Numbers lefts, Numbers rights, Numbers costs, Steps steps) {
        int[] from = lefts.decode(left);
        int[] to = rights.decode(right);
        if (Math.abs(lefts.size - rights.size) > threshold) {
            return -1;
        }
        int band = Math.min(threshold, Math.max(lefts.size, rights.size));
        steps.reset().take(lefts.size * Math.min(rights.size, 2L * band + 1));
        int[] row = costs.resize(rights.size + 1);
        for (int j = 0; j <= rights.size; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= lefts.size; i++) {
            int first = Math.max(1, i - band);
            int diagonal = row[first - 1];
            row[first - 1] = first == 1 ? i : band + 1;
            for (int j = first; j <= Math.min(rights.size, i + band); j++) {
                int changed = diagonal + (from[i - 1] == to[j - 1] ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(changed, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[rights.size] <= threshold ? row[rights.size] : -1;
    }

    @Scalar(name = "jaro_winkler_similarity", doc = "From 0, for strings with nothing in common, to 1 for equal ones.")
    public static double jaroWinkler(
            Slice left, Slice right, Numbers lefts, Numbers rights, Numbers leftMatches, Numbers taken, Steps steps) {
        if (left.sameBytes(right)) {
            return 1;
        }
        int[] from = lefts.decodeChars(left);
        int[] to = rights.decodeChars(right);
        int reach = Math.max(0, Math.max(lefts.size, rights.size) / 2 - 1);
        steps.reset().take(lefts.size * Math.min(rights.size, 2L * reach + 1));
        int[] matched = leftMatches.resize(lefts.size);
        int[] isTaken = taken.resize(rights.size);
        Arrays.fill(isTaken, 0, rights.size, 0);
        int matches = 0;
        for (int i = 0; i < lefts.size; i++) {
            for (int j = Math.max(0, i - reach); j <= Math.min(rights.size - 1, i + reach); j++) {
                if (isTaken[j] == 0 && from[i] == to[j]) {
                    isTaken[j] = 1;
                    matched[matches++] = from[i];
                    break;
                }
            }
        }
        if (matches == 0) {
            return 0;
        }
        int misplaced = 0;
        for (int j = 0, next = 0; j < rights.size; j++) {
            if (isTaken[j] == 1 && to[j] != matched[next++]) {
                misplaced++;
            }
        }
        double jaro =
                ((double) matches / lefts.size + (double) matches / rights.size + (matches - misplaced / 2.0) / matches)
                        / 3;
        int prefix = 0;
        while (prefix < Math.min(WINKLER_PREFIX, Math.min(lefts.size, rights.size)) && from[prefix] == to[prefix]) {
            prefix++;
        }
        return jaro + prefix * WINKLER_WEIGHT * (1 - jaro);
    }

    @Scalar(
            name = "soundex",
            canFail = false,
            doc = "A letter and three digits that are equal for English names that sound alike.")
    public static Slice soundex(Slice text, SliceBuilder out) {
        if (text.length() == 0 || letterAt(text, 0) < 0) {
            return text;
        }
        out.appendByte('A' + letterAt(text, 0));
        char previous = SOUNDEX_DIGITS.charAt(letterAt(text, 0));
        for (int at = 1; at < text.length() && out.length() < SOUNDEX_LENGTH; at++) {
            char digit = letterAt(text, at) < 0 ? '0' : SOUNDEX_DIGITS.charAt(letterAt(text, at));
            if (digit != '7') {
                if (digit != '0' && digit != previous) {
                    out.appendByte(digit);
                }
                previous = digit;
            }
        }
        while (out.length() < SOUNDEX_LENGTH) {
            out.appendByte('0');
        }
        return out.slice();
    }

    /** The place in the alphabet, or -1. */
    private static int letterAt(Slice text, int at) {
        int character = Bytes.toLowerAscii(text.byteAt(at));
        return character >= 'a' && character <= 'z' ? character - 'a' : -1;
    }
}
