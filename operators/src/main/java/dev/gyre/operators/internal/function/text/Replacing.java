package dev.gyre.operators.internal.function.text;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** Puts other text in the place of parts of a string. */
public final class Replacing {
    private static final Slice NOTHING = Slice.of("");
    private static final Slice QUOTE = Slice.of("'");
    private static final Slice ESCAPED_QUOTE = Slice.of("\\'");
    private static final int KEEP = -1;

    private Replacing() {}

    @Scalar(name = "replace", doc = "With each occurrence of `search` replaced, or removed.")
    public static Slice replace(Slice text, Slice search, Slice replacement, SliceBuilder out) {
        int start = 0;
        int end = Substrings.partEnd(text, search, start);
        while (end < text.length()) {
            Bytes.append(out, text, start, end).append(replacement);
            start = end + search.length();
            end = Substrings.partEnd(text, search, start);
        }
        return Bytes.append(out, text, start, end).slice();
    }

    @Scalar(name = "replace")
    public static Slice replace(Slice text, Slice search, SliceBuilder out) {
        return replace(text, search, NOTHING, out);
    }

    @Scalar(name = "quote", doc = "In single quotes, with a backslash before each one inside.")
    public static Slice quote(Slice text, SliceBuilder out) {
        replace(text, QUOTE, ESCAPED_QUOTE, out.append(QUOTE));
        return out.append(QUOTE).slice();
    }

    @Scalar(
            name = "overlay",
            doc =
                    "With the replacement in the place of `length` characters from a position; by default, as many as it has. "
                            + "Also `overlay(text PLACING replacement FROM position FOR length)`.")
    public static Slice overlay(
            Slice text, Slice replacement, int position, int length, @Scratch Slice view, SliceBuilder out) {
        return splice(Element.CHARACTER, text, replacement, position, length, view, out);
    }

    @Scalar(name = "overlay")
    @Sql("BINARY")
    public static Slice overlayBytes(
            @Sql("BINARY") Slice bytes,
            @Sql("BINARY") Slice replacement,
            int position,
            int length,
            @Scratch Slice view,
            SliceBuilder out) {
        return splice(Element.BYTE, bytes, replacement, position, length, view, out);
    }

    @Rule(name = "overlay", arguments = "text, replacement, position[, length]")
    public static @Nullable Expression overlay(Invocation call) {
        return call.withDefaults(3, Literal.of(-1));
    }

    private static Slice splice(
            Element element, Slice value, Slice replacement, long position, int length, Slice view, SliceBuilder out) {
        long after = position + (length >= 0 ? length : element.length(replacement));
        out.append(element.part(value, 1, position - 1, view)).append(replacement);
        return out.append(element.part(value, after, Integer.MAX_VALUE, view)).slice();
    }

    @Scalar(
            name = "translate",
            doc =
                    "With each character of `from` replaced by the one in the same place of `to`, or removed if there is none.")
    public static Slice translate(Slice text, Slice from, Slice to, Translations translations, SliceBuilder out) {
        Int2IntHashMap places = translations.places.get(from);
        int[] replacements = translations.replacements.get(to);
        for (int at = 0; at < text.length(); at = Utf8.next(text, at)) {
            int character = Utf8.codePointAt(text, at);
            int place = places.get(character);
            if (place == KEEP) {
                out.appendCodePoint(character);
            } else if (place < replacements.length) {
                out.appendCodePoint(replacements[place]);
            }
        }
        return out.slice();
    }

    /** The prepared arguments of {@code translate}. */
    public static final class Translations {
        private final TextCache<Int2IntHashMap> places = new TextCache<>(Translations::firstPlaces);
        private final TextCache<int[]> replacements =
                new TextCache<>(text -> text.codePoints().toArray());

        private static Int2IntHashMap firstPlaces(String text) {
            int[] characters = text.codePoints().toArray();
            Int2IntHashMap places = new Int2IntHashMap(KEEP);
            for (int i = characters.length - 1; i >= 0; i--) {
                places.put(characters[i], i);
            }
            return places;
        }
    }

    @Rule(
            name = "mask",
            arguments = "text[, upper[, lower[, digit[, other]]]]",
            doc =
                    "With capitals, small letters and digits replaced, by default with X, x and n. A null keeps that kind.")
    public static Expression mask(Invocation call) {
        Expression padded = call.withDefaults(1, Literal.of("X"), Literal.of("x"), Literal.of("n"), Literal.NULL);
        if (padded != null) {
            return padded;
        }
        for (int i = 0; i < call.size(); i++) {
            if (call.type(i) != DataType.STRING && call.type(i) != DataType.VOID) {
                throw call.wrongType(i, "STRING");
            }
            if (i > 0 && call.constant(i).value() instanceof String mask && mask.length() != 1) {
                throw call.mismatch("INPUT_SIZE_NOT_ONE", "argument %d must be one character.".formatted(i + 1));
            }
        }
        return call.bind(
                Replacing.class,
                "maskWith",
                DataType.STRING,
                Coercion.implicitCasts(call.arguments(), DataType.STRING));
    }

    public static Slice maskWith(Slice text, @OrNull Value[] masks, SliceBuilder out) {
        for (int at = 0; at < text.length(); at = Utf8.next(text, at)) {
            Value mask = masks[
                    switch (Character.getType(Utf8.codePointAt(text, at))) {
                        case Character.UPPERCASE_LETTER -> 0;
                        case Character.LOWERCASE_LETTER -> 1;
                        case Character.DECIMAL_DIGIT_NUMBER -> 2;
                        default -> 3;
                    }];
            if (mask.isNull()) {
                Bytes.append(out, text, at, Utf8.next(text, at));
            } else {
                out.append(mask.getSlice());
            }
        }
        return out.slice();
    }
}
