package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Constant;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.core.Draws;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions that take a string character by character. */
public final class Characters {
    private static final String ALPHANUMERICS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private Characters() {}

    @Scalar(
            name = "length",
            aliases = {"char_length", "character_length", "len"},
            canFail = false,
            doc = "The number of characters of a string, or of bytes.")
    public static int length(Slice text) {
        return Utf8.length(text);
    }

    @Scalar(
            name = "length",
            aliases = {"char_length", "character_length", "len"},
            canFail = false)
    public static int lengthOfBytes(@Sql("BINARY") Slice bytes) {
        return bytes.length();
    }

    @Scalar(name = "octet_length", canFail = false, doc = "The number of bytes.")
    public static int octetLength(Slice text) {
        return text.length();
    }

    @Scalar(name = "bit_length", canFail = false, doc = "The number of bits.")
    public static int bitLength(Slice text) {
        return text.length() * Byte.SIZE;
    }

    @Scalar(name = "ascii", canFail = false, doc = "The code point of the first character, or 0 if there is none.")
    public static int ascii(Slice text) {
        return text.length() == 0 ? 0 : Utf8.codePointAt(text, 0);
    }

    @Scalar(
            name = "chr",
            aliases = "char",
            canFail = false,
            doc = "The character whose code is the number modulo 256; empty if it is negative.")
    public static Slice chr(long code, SliceBuilder out) {
        return (code < 0 ? out : out.appendCodePoint((int) code & 0xFF)).slice();
    }

    @Scalar(name = "reverse", doc = "The characters, bytes or elements in the opposite order.")
    public static Slice reverse(Slice text, SliceBuilder out) {
        out.extend(text.length());
        int at = 0;
        while (at < text.length()) {
            int next = Utf8.next(text, at);
            out.buffer().putBytes(text.length() - next, text.buffer(), text.offset() + at, next - at);
            at = next;
        }
        return out.slice();
    }

    @Scalar(name = "reverse")
    @Sql("BINARY")
    public static Slice reverseBytes(@Sql("BINARY") Slice bytes, SliceBuilder out) {
        for (int i = bytes.length() - 1; i >= 0; i--) {
            out.appendByte(bytes.byteAt(i));
        }
        return out.slice();
    }

    @Scalar(
            name = "luhn_check",
            canFail = false,
            doc = "Whether the text is all digits and passes the checksum of card numbers.")
    public static boolean luhnCheck(Slice digits) {
        if (digits.length() == 0 || Digits.end(digits, 0, digits.length()) < digits.length()) {
            return false;
        }
        long sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int weighted = (digits.byteAt(digits.length() - 1 - i) - '0') << (i & 1);
            sum += weighted > 9 ? weighted - 9 : weighted;
        }
        return sum % 10 == 0;
    }

    @Scalar(
            name = "sentences",
            doc = "The words of each sentence, by the rules of a locale; the default is American English. Allocates.")
    @Sql("ARRAY<ARRAY<STRING>>")
    public static Slice sentences(
            Slice text,
            @OrNull @Sql("STRING") Value language,
            @OrNull @Sql("STRING") Value country,
            ArrayWriter sentences,
            ArrayWriter words) {
        Locale locale = language.isNull()
                ? Locale.US
                : Locale.forLanguageTag(language + (country.isNull() ? "" : "-" + country));
        for (String sentence : pieces(text.toString(), BreakIterator.getSentenceInstance(locale))) {
            words.reset();
            for (String word : pieces(sentence, BreakIterator.getWordInstance(locale))) {
                if (Character.isLetterOrDigit(word.charAt(0))) {
                    words.setSlice(words.size(), Slice.of(word));
                }
            }
            sentences.setSlice(sentences.size(), words.slice());
        }
        return sentences.slice();
    }

    @Rule(name = "sentences", arguments = "text[, language[, country]]")
    public static @Nullable Expression sentences(Invocation call) {
        return call.withDefaults(1, Literal.NULL, Literal.NULL);
    }

    private static List<String> pieces(String text, BreakIterator breaks) {
        breaks.setText(text);
        List<String> pieces = new ArrayList<>();
        for (int start = 0; breaks.next() != BreakIterator.DONE; start = breaks.current()) {
            pieces.add(text.substring(start, breaks.current()));
        }
        return pieces;
    }

    @Scalar(
            name = "randstr",
            deterministic = false,
            doc = "So many random letters and digits. They can be predicted, so they are no secret.")
    public static Slice randstr(@Constant int length, Draws draws, SliceBuilder out) {
        if (length < 0) {
            throw DataException.about("INVALID_PARAMETER_VALUE.LENGTH", "A length cannot be {}.", length);
        }
        out.reserve(length);
        for (int i = 0; i < length; i++) {
            out.appendByte(ALPHANUMERICS.charAt(draws.nextInt(ALPHANUMERICS.length())));
        }
        return out.slice();
    }

    @Scalar(name = "randstr", deterministic = false)
    public static Slice randstr(@Constant int length, @Constant @Exact long seed, Draws draws, SliceBuilder out) {
        return randstr(length, draws.seededBy(seed), out);
    }
}
