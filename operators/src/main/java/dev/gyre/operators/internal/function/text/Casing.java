package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Locale;

/** Changes the case of letters by Unicode's rules, whatever the machine's locale. */
public final class Casing {
    private static final int SHARP_S = 'ß';
    private static final int CAPITAL_I_WITH_DOT = 'İ';
    private static final int CAPITAL_SIGMA = 'Σ';
    private static final int FINAL_SIGMA = 'ς';
    private static final int COMBINING_DOT = 0x307;

    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private Casing() {}

    @Scalar(
            name = "upper",
            aliases = "ucase",
            doc = "In upper case. Only the rare letters that become several, such as ligatures, allocate.")
    public static Slice upper(Slice text, SliceBuilder out) {
        for (int at = flipAscii(text, 'a', 'z', out); at < text.length(); at = Utf8.next(text, at)) {
            int character = Utf8.codePointAt(text, at);
            if (character == SHARP_S) {
                out.appendText("SS");
            } else if (mayExpand(character)) {
                out.appendText(Character.toString(character).toUpperCase(Locale.ROOT));
            } else {
                out.appendCodePoint(Character.toUpperCase(character));
            }
        }
        return out.slice();
    }

    @Scalar(name = "lower", aliases = "lcase", doc = "In lower case.")
    public static Slice lower(Slice text, SliceBuilder out) {
        for (int at = flipAscii(text, 'A', 'Z', out); at < text.length(); at = Utf8.next(text, at)) {
            appendLower(out, text, at);
        }
        return out.slice();
    }

    @Scalar(name = "initcap", doc = "In lower case, but for a capital at the start and after each space.")
    public static Slice initcap(Slice text, SliceBuilder out) {
        for (int at = 0; at < text.length(); at = Utf8.next(text, at)) {
            if (at > 0 && text.byteAt(at - 1) != ' ') {
                appendLower(out, text, at);
            } else {
                appendTitle(out, Utf8.codePointAt(text, at));
            }
        }
        return out.slice();
    }

    /** Copies the ASCII at the start, changing the case of the letters in a range, and gives its length. */
    private static int flipAscii(Slice text, char first, char last, SliceBuilder out) {
        int length = Utf8.asciiEnd(text, 0);
        int start = out.extend(length);
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            out.buffer().putLong(start + at, flip(text.longAt(at), first, last));
        }
        for (; at < length; at++) {
            out.buffer().putByte(start + at, (byte) flip(text.byteAt(at), first, last));
        }
        return length;
    }

    /** Eight characters at once. Each sum carries into the top bit of the bytes that reach its bound. */
    private static long flip(long characters, char first, char last) {
        long inRange = (characters + (0x80 - first) * EACH_BYTE) & ~(characters + (0x7F - last) * EACH_BYTE);
        return characters ^ ((inRange & (EACH_BYTE << 7)) >>> 2);
    }

    private static void appendLower(SliceBuilder out, Slice text, int at) {
        int character = Utf8.codePointAt(text, at);
        out.appendCodePoint(
                character == CAPITAL_SIGMA && endsWord(text, at) ? FINAL_SIGMA : Character.toLowerCase(character));
        if (character == CAPITAL_I_WITH_DOT) {
            out.appendCodePoint(COMBINING_DOT);
        }
    }

    private static void appendTitle(SliceBuilder out, int character) {
        int title = Character.toTitleCase(character);
        if (title == character && (character == SHARP_S || mayExpand(character)) && !Character.isTitleCase(title)) {
            String capitals = Character.toString(character).toUpperCase(Locale.ROOT);
            out.appendCodePoint(capitals.charAt(0))
                    .appendText(capitals.substring(1).toLowerCase(Locale.ROOT));
        } else {
            out.appendCodePoint(title);
        }
    }

    /** The ranges that hold the rare letters, such as ligatures, whose capitals are several characters. */
    private static boolean mayExpand(int character) {
        return switch (character) {
            case 0x149, 0x1F0, 0x390, 0x3B0, 0x587 -> true;
            default ->
                (character >= 0x1E96 && character <= 0x1E9A)
                        || (character >= 0x1F50 && character <= 0x1FFC)
                        || (character >= 0xFB00 && character <= 0xFB17);
        };
    }

    /** Whether a letter with case comes before this one and none after it, looking past accents and apostrophes. */
    private static boolean endsWord(Slice text, int at) {
        int before = at;
        while (before > 0 && isIgnorable(Utf8.codePointAt(text, Utf8.previous(text, before)))) {
            before = Utf8.previous(text, before);
        }
        int after = Utf8.next(text, at);
        while (after < text.length() && isIgnorable(Utf8.codePointAt(text, after))) {
            after = Utf8.next(text, after);
        }
        return before > 0
                && hasCase(Utf8.codePointAt(text, Utf8.previous(text, before)))
                && (after == text.length() || !hasCase(Utf8.codePointAt(text, after)));
    }

    private static boolean isIgnorable(int character) {
        return "'.:’".indexOf(character) >= 0 || Character.getType(character) == Character.NON_SPACING_MARK;
    }

    private static boolean hasCase(int character) {
        return Character.isLowerCase(character) || Character.isUpperCase(character) || Character.isTitleCase(character);
    }
}
