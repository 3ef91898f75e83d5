package dev.gyre.io.internal.csv;

import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ValueKind;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers with either decimal mark, with their thousands set off, and with a typographic minus, without allocating.
 * One mark before exactly three digits could be either kind:
 *
 * <ul>
 *   <li>{@code 1,234} is always refused, unless an option names the decimal mark.
 *   <li>{@code 1.234} is a fraction, unless the file shows signs of decimal commas or the column holds whole numbers.
 * </ul>
 */
final class NumberSpelling {
    static final List<String> KEYS = List.of("decimalSeparator", "locale");

    /** Longer text is plain, or no number. */
    private static final int MAX_BYTES = 128;

    private static final int GROUP_DIGITS = 3;
    private static final int MAX_WHOLE_DIGITS = 19;
    private static final Slice MINUS_SIGN = Slice.of("\u2212");
    private static final Slice[] GROUP_SPACES = Stream.of(" ", "\u00A0", "\u202F", "\u2009", "'", "\u2019")
            .map(Slice::of)
            .toArray(Slice[]::new);
    private static final Slice[] WORDS =
            Stream.of("nan", "inf", "infinity").map(Slice::of).toArray(Slice[]::new);

    /** What a file's first records say of its decimal mark. */
    enum Mark {
        POINT,
        /** It has decimal commas, or it has semicolons and no number that rules them out. */
        PERHAPS_COMMA
    }

    private final SliceBuilder out = new SliceBuilder(2 * MAX_BYTES);
    private final byte declaredMark;
    private boolean perhapsComma;
    private boolean ambiguous;

    NumberSpelling(FormatOptions options, Mark mark) {
        declaredMark = declaredMark(options);
        perhapsComma = mark == Mark.PERHAPS_COMMA;
    }

    private static byte declaredMark(FormatOptions options) {
        String locale = options.get("locale");
        char ofLocale = locale == null
                ? 0
                : DecimalFormatSymbols.getInstance(Locale.forLanguageTag(locale.replace('_', '-')))
                        .getDecimalSeparator();
        byte mark = options.character("decimalSeparator", ofLocale == ',' || ofLocale == '.' ? ofLocale : 0);
        if (mark != 0 && mark != '.' && mark != ',') {
            throw options.invalid("decimalSeparator", "'.' or ','");
        }
        return mark;
    }

    boolean wasAmbiguous() {
        return ambiguous;
    }

    /** The text has no spaces around it, and is not empty. */
    @Nullable
    Slice standardize(Slice text, ValueKind kind) {
        ambiguous = false;
        int first = text.byteAt(0) == '-' || text.byteAt(0) == '+' ? 1 : 0;
        int end = Digits.end(text, first, text.length());
        if (end == text.length()) {
            return text;
        }
        boolean plainFraction = text.byteAt(end) == '.' && Digits.end(text, end + 1, text.length()) == text.length();
        if (plainFraction && !kind.isWholeNumber() && declaredMark != ',' && !perhapsComma) {
            return text;
        }
        if (isWord(text, first)) {
            return text;
        }
        Slice plain = text.length() > MAX_BYTES ? null : respell(text, kind);
        return plain != null && kind.isWholeNumber() ? asWholeNumber(plain) : plain;
    }

    private static boolean isWord(Slice text, int first) {
        for (Slice word : WORDS) {
            if (text.length() - first == word.length() && Bytes.matchesIgnoringCase(text, first, word)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Slice respell(Slice text, ValueKind kind) {
        out.clear();
        int start = text.byteAt(0) == '-' || text.byteAt(0) == '+'
                ? 1
                : Bytes.matchesAt(text, 0, MINUS_SIGN) ? MINUS_SIGN.length() : 0;
        if (start > 0 && text.byteAt(0) != '+') {
            out.appendByte('-');
        }
        int end = start;
        while (end < text.length() && (text.byteAt(end) | 0x20) != 'e') {
            end++;
        }
        int mark = decimalMark(text, start, end, kind);
        if (ambiguous || !appendGrouped(text, start, mark)) {
            return null;
        }
        if (mark < end) {
            if (Digits.end(text, mark + 1, end) != end) {
                return null;
            }
            Bytes.append(out.appendByte('.'), text, mark + 1, end);
        }
        if (end - start == (mark < end ? 1 : 0) || (end < text.length() && !isExponent(text, end))) {
            return null;
        }
        perhapsComma |= mark < end && text.byteAt(mark) == ',';
        return Bytes.append(out, text, end, text.length()).slice();
    }

    /** Where the decimal mark is, or the end if there is none. */
    private int decimalMark(Slice text, int start, int end, ValueKind kind) {
        int last = end - 1;
        while (last >= start && Digits.isDigit(text.byteAt(last))) {
            last--;
        }
        byte mark = last < start ? 0 : text.byteAt(last);
        if (mark != '.' && mark != ',') {
            return end;
        }
        if (declaredMark != 0) {
            return mark == declaredMark ? last : end;
        }
        int firstMark = Digits.end(text, start, end);
        if (firstMark < last) {
            return text.byteAt(firstMark) == mark ? end : last;
        }
        boolean couldBeGroup = end - last - 1 == GROUP_DIGITS
                && end == text.length()
                && last > start
                && last - start <= GROUP_DIGITS
                && text.byteAt(start) != '0';
        ambiguous = couldBeGroup && (mark == ',' || perhapsComma || kind.isWholeNumber());
        return last;
    }

    /** Appends the digits before the mark, if whatever stands between them sets off thousands. */
    private boolean appendGrouped(Slice text, int start, int end) {
        int at = Digits.end(text, start, end);
        Bytes.append(out, text, start, at);
        if (at < end && (at == start || at - start > GROUP_DIGITS || text.byteAt(start) == '0')) {
            return false;
        }
        byte firstMark = at < end ? text.byteAt(at) : 0;
        while (at < end) {
            int digits = at + groupMarkLength(text, at);
            if (digits == at
                    || text.byteAt(at) != firstMark
                    || firstMark == declaredMark
                    || Digits.end(text, digits, end) != digits + GROUP_DIGITS) {
                return false;
            }
            at = digits + GROUP_DIGITS;
            Bytes.append(out, text, digits, at);
        }
        return true;
    }

    private static int groupMarkLength(Slice text, int at) {
        for (Slice space : GROUP_SPACES) {
            if (Bytes.matchesAt(text, at, space)) {
                return space.length();
            }
        }
        return text.byteAt(at) == ',' || text.byteAt(at) == '.' ? 1 : 0;
    }

    private static boolean isExponent(Slice text, int at) {
        int first =
                at + 1 < text.length() && (text.byteAt(at + 1) == '-' || text.byteAt(at + 1) == '+') ? at + 2 : at + 1;
        return first < text.length()
                && text.length() - first <= GROUP_DIGITS
                && Digits.end(text, first, text.length()) == text.length();
    }

    /** Rewrites what was just respelled, such as {@code 17850.0} or {@code 1.5E+3}, as digits alone if that loses nothing. */
    private @Nullable Slice asWholeNumber(Slice plain) {
        int start = plain.byteAt(0) == '-' ? 1 : 0;
        int point = Digits.end(plain, start, plain.length());
        int fraction = point < plain.length() && plain.byteAt(point) == '.' ? point + 1 : point;
        int end = Digits.end(plain, fraction, plain.length());
        long exponent = 0;
        if (end < plain.length()) {
            int digits = Digits.isDigit(plain.byteAt(end + 1)) ? end + 1 : end + 2;
            exponent = Digits.value(plain, digits, plain.length()) * (plain.byteAt(end + 1) == '-' ? -1 : 1);
        }
        if (exponent > MAX_WHOLE_DIGITS) {
            return null;
        }
        byte[] bytes = out.buffer().byteArray();
        System.arraycopy(bytes, fraction, bytes, point, end - fraction);
        out.truncate(point + end - fraction);
        for (long shift = exponent - (end - fraction); shift != 0; shift -= Long.signum(shift)) {
            if (shift > 0) {
                out.appendByte('0');
            } else if (out.length() > start && bytes[out.length() - 1] != '0') {
                return null;
            } else {
                out.truncate(Math.max(start, out.length() - 1));
            }
        }
        return (out.length() == start ? out.appendByte('0') : out).slice();
    }
}
