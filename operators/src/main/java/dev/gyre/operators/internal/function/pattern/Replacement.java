package dev.gyre.operators.internal.function.pattern;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.regex.Matcher;

/** Expands a replacement as {@link Matcher#appendReplacement} does, which would allocate for each match. */
final class Replacement {
    private static final Slice CLOSING_BRACE = Slice.of("}");

    private Replacement() {}

    static void append(Slice replacement, Regex engine, SliceBuilder out) {
        int at = 0;
        while (at < replacement.length()) {
            byte character = replacement.byteAt(at++);
            if (character != '\\' && character != '$') {
                out.appendByte(character);
            } else if (at == replacement.length()) {
                throw invalid(replacement);
            } else if (character == '\\') {
                out.appendByte(replacement.byteAt(at++));
            } else if (replacement.byteAt(at) == '{') {
                at = appendNamed(replacement, at + 1, engine, out);
            } else {
                at = appendNumbered(replacement, at, engine, out);
            }
        }
    }

    /** Takes as many digits as still name a group. */
    private static int appendNumbered(Slice replacement, int from, Regex engine, SliceBuilder out) {
        int digitsEnd = Digits.end(replacement, from, replacement.length());
        int end = from;
        while (end < digitsEnd
                && Digits.value(replacement, from, end + 1) <= engine.match().groupCount()) {
            end++;
        }
        if (end == from) {
            throw invalid(replacement);
        }
        engine.appendGroup(out, (int) Digits.value(replacement, from, end));
        return end;
    }

    private static int appendNamed(Slice replacement, int from, Regex engine, SliceBuilder out) {
        int end = Bytes.indexOf(replacement, CLOSING_BRACE, from);
        if (end == Bytes.NOT_FOUND) {
            throw invalid(replacement);
        }
        String name = new Slice().wrap(replacement, from, end - from).toString();
        try {
            engine.append(out, engine.match().start(name), engine.match().end(name));
        } catch (IllegalArgumentException e) {
            throw invalid(replacement);
        }
        return end + 1;
    }

    private static DataException invalid(Slice replacement) {
        return DataException.about(
                "INVALID_REGEXP_REPLACE",
                "In the replacement {}, each $ must name a group and each backslash must precede a character. Write \\$ for a dollar sign.",
                replacement);
    }
}
