package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.row.Slice;

/** Takes characters off the ends of strings. Each result is a view of its argument. */
public final class Trimming {
    private static final Slice SPACE = Slice.of(" ");

    private Trimming() {}

    @Scalar(
            name = "trim",
            canFail = false,
            doc = "Without the spaces, or any of the given characters, at both ends. Also "
                    + "`trim(BOTH characters FROM text)`, with `LEADING` and `TRAILING`.")
    public static Slice trim(Slice text, @Scratch Slice view) {
        return trim(SPACE, text, view);
    }

    @Scalar(name = "trim", canFail = false)
    public static Slice trim(Slice characters, Slice text, @Scratch Slice view) {
        return rtrim(characters, ltrim(characters, text, view), view);
    }

    @Scalar(name = "btrim", canFail = false, doc = "As `trim`, with the text first.")
    public static Slice btrim(Slice text, @Scratch Slice view) {
        return trim(text, view);
    }

    @Scalar(name = "btrim", canFail = false)
    public static Slice btrim(Slice text, Slice characters, @Scratch Slice view) {
        return trim(characters, text, view);
    }

    @Scalar(name = "ltrim", canFail = false, doc = "Without the spaces, or any of the given characters, at the start.")
    public static Slice ltrim(Slice text, @Scratch Slice view) {
        return ltrim(SPACE, text, view);
    }

    @Scalar(name = "ltrim", canFail = false)
    public static Slice ltrim(Slice characters, Slice text, @Scratch Slice view) {
        int start = 0;
        while (start < text.length() && isAmong(characters, text, start, Utf8.next(text, start))) {
            start = Utf8.next(text, start);
        }
        return view.wrap(text, start, text.length() - start);
    }

    @Scalar(name = "rtrim", canFail = false, doc = "Without the spaces, or any of the given characters, at the end.")
    public static Slice rtrim(Slice text, @Scratch Slice view) {
        return rtrim(SPACE, text, view);
    }

    @Scalar(name = "rtrim", canFail = false)
    public static Slice rtrim(Slice characters, Slice text, @Scratch Slice view) {
        int end = text.length();
        while (end > 0 && isAmong(characters, text, Utf8.previous(text, end), end)) {
            end = Utf8.previous(text, end);
        }
        return view.wrap(text, 0, end);
    }

    private static boolean isAmong(Slice characters, Slice text, int from, int to) {
        for (int at = 0; at + (to - from) <= characters.length(); at++) {
            if (Bytes.equal(characters, at, text, from, to - from)) {
                return true;
            }
        }
        return false;
    }
}
