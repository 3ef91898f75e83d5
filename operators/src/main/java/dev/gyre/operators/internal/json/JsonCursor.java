package dev.gyre.operators.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.HeapBytes;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * Walks JSON in UTF-8 without allocating. It keeps no stack: the caller's recursion knows whether it is in an object
 * or an array, so after malformed text it is enough to point the cursor at the next.
 *
 * <pre>
 * for (boolean more = cursor.firstField(); more; more = cursor.nextField()) {
 *     Slice name = cursor.text();
 *     cursor.skip(cursor.value());
 * }
 * </pre>
 */
final class JsonCursor {
    private static final List<Slice> NON_NUMERIC_NUMBERS = Stream.of(
                    "NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF")
            .map(Slice::of)
            .toList();
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final int END = -1;

    private final JsonSyntax syntax;
    private final long maxNesting;
    private final HeapBytes input;
    private final SliceBuilder unescaped;
    private final Slice text = new Slice();

    private byte[] bytes = new byte[0];
    private int position;
    private int limit;
    private int depth;
    private int valueStart;
    private int textStart;
    private int textEnd;
    private boolean escaped;

    JsonCursor(JsonSyntax syntax, Settings settings) {
        this.syntax = syntax;
        this.maxNesting = settings.limit(Limit.NESTING);
        this.input = new HeapBytes(settings.maxRowBytes());
        this.unescaped = new SliceBuilder(settings.maxRowBytes());
    }

    JsonCursor wrap(Slice json) {
        input.wrap(json);
        bytes = input.array();
        position = input.start();
        limit = input.end();
        depth = 0;
        return this;
    }

    /** How many bytes have been read. */
    int consumed() {
        return position - input.start();
    }

    /** Whether only white space is left. */
    boolean atEnd() {
        return peek() == END;
    }

    /** Reads a scalar, or the bracket that opens an object or array. */
    JsonToken value() {
        int first = peek();
        valueStart = position;
        return switch (first) {
            case '{' -> enter(JsonToken.OBJECT);
            case '[' -> enter(JsonToken.ARRAY);
            case '"', '\'' -> string(first);
            case 't' -> keyword(TRUE, JsonToken.TRUE);
            case 'f' -> keyword(FALSE, JsonToken.FALSE);
            case 'n' -> keyword(NULL, JsonToken.NULL);
            default -> number();
        };
    }

    /** In an object that was just opened, reads the first name, or else the closing brace. */
    boolean firstField() {
        return !leave('}') && name();
    }

    /** After a field's value, reads the next name, or else the closing brace. */
    boolean nextField() {
        return !leave('}') && expect(',', "a comma or }") && name();
    }

    boolean firstElement() {
        return !leave(']');
    }

    boolean nextElement() {
        return !leave(']') && expect(',', "a comma or ]");
    }

    /** Reads the rest of the value that {@link #value} just began. */
    void skip(JsonToken token) {
        if (token == JsonToken.OBJECT) {
            for (boolean more = firstField(); more; more = nextField()) {
                skip(value());
            }
        } else if (token == JsonToken.ARRAY) {
            for (boolean more = firstElement(); more; more = nextElement()) {
                skip(value());
            }
        }
    }

    /** The last name or string without its quotes and escapes, or the last number. Valid until the next call. */
    Slice text() {
        return escaped
                ? JsonStrings.unescape(bytes, textStart, textEnd, unescaped.clear())
                : input.view(textStart, textEnd, text);
    }

    boolean textEquals(byte[] expected) {
        if (escaped) {
            text();
            return Arrays.equals(unescaped.buffer().byteArray(), 0, unescaped.length(), expected, 0, expected.length);
        }
        return Arrays.equals(bytes, textStart, textEnd, expected, 0, expected.length);
    }

    /** Where the value that {@link #value} just began starts, for {@link #since}. */
    int mark() {
        return valueStart;
    }

    /** The input from a mark to here, as it was written. */
    Slice since(int mark) {
        return input.view(mark, position, text);
    }

    private JsonToken enter(JsonToken token) {
        if (++depth > maxNesting) {
            throw new DataException("NESTING_TOO_DEEP", Limit.NESTING.exceeded("The nesting of this JSON", maxNesting));
        }
        position++;
        return token;
    }

    private boolean leave(int bracket) {
        if (peek() != bracket) {
            return false;
        }
        position++;
        depth--;
        return true;
    }

    private boolean expect(int wanted, String description) {
        if (peek() != wanted) {
            throw malformed(description);
        }
        position++;
        return true;
    }

    private boolean name() {
        int first = peek();
        if (first == '"' || first == '\'') {
            string(first);
        } else {
            textStart = position;
            while (syntax.allowUnquotedFieldNames() && isWordPart(current())) {
                position++;
            }
            textEnd = position;
            escaped = false;
            if (textEnd == textStart) {
                throw malformed("a name in quotes");
            }
        }
        return expect(':', "a colon");
    }

    private JsonToken string(int quote) {
        if (quote != '"' && !syntax.allowSingleQuotes()) {
            throw malformed("a double quote");
        }
        textStart = ++position;
        escaped = false;
        while (skipPlainText(quote) != quote) {
            if (current() == '\\') {
                escape();
            } else if (current() != END && syntax.allowUnquotedControlChars()) {
                position++;
            } else {
                throw malformed("a closing quote");
            }
        }
        textEnd = position++;
        return JsonToken.STRING;
    }

    /** Moves to the next quote, backslash or control character, and gives it. */
    private int skipPlainText(int quote) {
        byte[] in = bytes;
        for (int at = position; at < limit; at++) {
            int next = in[at] & 0xFF;
            if (next == quote || next == '\\' || next < ' ') {
                position = at;
                return next;
            }
        }
        position = limit;
        return END;
    }

    private void escape() {
        escaped = true;
        position++;
        int kind = current();
        boolean known = "\"\\/bfnrtu".indexOf(kind) >= 0 || (kind == '\'' && syntax.allowSingleQuotes());
        if (kind == END || !(known || syntax.allowBackslashEscapingAnyCharacter())) {
            throw malformed("an escape such as \\n or \\\\");
        }
        position++;
        for (int digits = kind == 'u' ? 4 : 0; digits > 0; digits--) {
            if (!HexFormat.isHexDigit(current())) {
                throw malformed("four hexadecimal digits");
            }
            position++;
        }
    }

    private JsonToken keyword(byte[] word, JsonToken token) {
        if (!word(word)) {
            throw malformed("a value");
        }
        return token;
    }

    private boolean word(byte[] word) {
        int end = position + word.length;
        if (end > limit
                || !Arrays.equals(bytes, position, end, word, 0, word.length)
                || (end < limit && isWordPart(bytes[end] & 0xFF))) {
            return false;
        }
        span(position, end);
        return true;
    }

    private JsonToken number() {
        int start = position;
        int firstDigit = current() == '-' ? start + 1 : start;
        int end = endOfDigits(firstDigit);
        if (end == firstDigit) {
            return nonNumericNumber();
        }
        if (bytes[firstDigit] == '0' && end > firstDigit + 1 && !syntax.allowNumericLeadingZeros()) {
            throw malformed("a number without leading zeros");
        }
        int endOfInteger = end;
        if (end < limit && bytes[end] == '.') {
            end = requireDigits(end + 1);
        }
        if (end < limit && (bytes[end] | 0x20) == 'e') {
            boolean signed = end + 1 < limit && (bytes[end + 1] == '-' || bytes[end + 1] == '+');
            end = requireDigits(end + (signed ? 2 : 1));
        }
        span(start, end);
        return end == endOfInteger ? JsonToken.INTEGER : JsonToken.FRACTION;
    }

    /** Whether the text is one of the words for NaN and the infinities. */
    static boolean isNonNumericNumber(Slice text) {
        for (int i = 0; i < NON_NUMERIC_NUMBERS.size(); i++) {
            if (NON_NUMERIC_NUMBERS.get(i).sameBytes(text)) {
                return true;
            }
        }
        return false;
    }

    private JsonToken nonNumericNumber() {
        for (int i = 0; syntax.allowNonNumericNumbers() && i < NON_NUMERIC_NUMBERS.size(); i++) {
            if (word(NON_NUMERIC_NUMBERS.get(i).buffer().byteArray())) {
                return JsonToken.FRACTION;
            }
        }
        throw malformed("a value");
    }

    private int requireDigits(int from) {
        int end = endOfDigits(from);
        if (end == from) {
            position = from;
            throw malformed("a digit");
        }
        return end;
    }

    private int endOfDigits(int from) {
        int at = from;
        while (at < limit && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private void span(int start, int end) {
        textStart = start;
        textEnd = end;
        escaped = false;
        position = end;
    }

    private static boolean isWordPart(int next) {
        return next >= 0x80 || next == '_' || next == '$' || (next > 0 && Character.isLetterOrDigit(next));
    }

    private int current() {
        return position < limit ? bytes[position] & 0xFF : END;
    }

    /** Moves past white space and comments, and gives the byte there. */
    private int peek() {
        int next = current();
        return next > '/' || next == '"' || next == ',' ? next : skipSpace();
    }

    private int skipSpace() {
        while (true) {
            int next = current();
            if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
                position++;
            } else if (next == '/' && syntax.allowComments()) {
                skipComment();
            } else {
                return next;
            }
        }
    }

    private void skipComment() {
        position++;
        if (current() == '/') {
            while (current() != END && current() != '\n' && current() != '\r') {
                position++;
            }
            return;
        }
        if (current() != '*') {
            throw malformed("a comment");
        }
        for (position++; position + 1 < limit; position++) {
            if (bytes[position] == '*' && bytes[position + 1] == '/') {
                position += 2;
                return;
            }
        }
        position = limit;
        throw malformed("the end of the comment");
    }

    private MalformedJsonException malformed(String expected) {
        String found = position >= limit
                ? "the text ends"
                : "it goes on with " + Excerpt.of(input.view(position, limit, text));
        return new MalformedJsonException(
                "This is not JSON: byte %d should be %s, but %s.".formatted(consumed() + 1, expected, found));
    }
}
