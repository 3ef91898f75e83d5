package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.format.NumberPattern.Sign;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Writes numbers by a {@link NumberPattern}, which is the second argument of its call. Owned by one thread. */
public final class NumberWriter {
    private final NumberPattern pattern;
    private final SliceBuilder plain = new SliceBuilder(Short.MAX_VALUE);
    private final StringBuilder text = new StringBuilder();

    public NumberWriter(CallSite site) {
        pattern = NumberPattern.compile(String.valueOf(site.constant(1)));
    }

    /** A number with more digits than the pattern, on either side of the point, has # in the place of each. */
    CharSequence write(Decimal number) {
        Slice digits = number.appendTo(plain.clear()).slice();
        boolean negative = number.signum() < 0;
        int start = negative ? 1 : 0;
        int point = Digits.end(digits, start, digits.length());
        int end = digits.length();
        while (start < point && digits.byteAt(start) == '0') {
            start++;
        }
        while (end > point + 1 && digits.byteAt(end - 1) == '0') {
            end--;
        }
        boolean fits = point - start <= pattern.wholeDigits() && end - point - 1 <= pattern.scale();

        text.setLength(0);
        if (pattern.brackets() && negative) {
            text.append('<');
        }
        writeSign(pattern.leading(), negative);
        if (pattern.dollar()) {
            text.append('$');
        }
        writeWhole(digits, start, point, fits);
        if (pattern.point()) {
            writePoint();
        }
        for (int at = point + 1; at <= point + pattern.scale(); at++) {
            text.append(!fits ? '#' : at < end ? (char) digits.byteAt(at) : '0');
        }
        writeSign(pattern.trailing(), negative);
        if (pattern.brackets()) {
            dropLonePoint();
            if (negative) {
                writeBeforePadding('>');
            } else {
                text.append("  ");
            }
        }
        dropLonePoint();
        return text;
    }

    private void writeWhole(Slice digits, int start, int point, boolean fits) {
        int at = point - pattern.wholeDigits();
        for (int i = 0; i < pattern.whole().length(); i++) {
            char place = pattern.whole().charAt(i);
            if (place == ',') {
                writeOrPad(Digits.isDigit(last()), ',');
            } else {
                writeOrPad(
                        !fits || at >= start || place == '0',
                        !fits ? '#' : at >= start ? (char) digits.byteAt(at) : '0');
                at++;
            }
        }
    }

    /** Padding goes before signs and brackets, so that they stay next to the number. */
    private void writeOrPad(boolean shown, char character) {
        int at = text.length();
        while (!shown && at > 0 && "+-<".indexOf(text.charAt(at - 1)) >= 0) {
            at--;
        }
        text.insert(at, shown ? character : ' ');
    }

    private void writePoint() {
        if (last() == ' ') {
            text.setCharAt(text.length() - 1, '0');
        }
        text.append('.');
    }

    private void writeSign(Sign sign, boolean negative) {
        if (sign == Sign.MINUS_ONLY && !negative) {
            text.append(' ');
        } else if (sign != Sign.NONE) {
            dropLonePoint();
            writeBeforePadding(negative ? '-' : '+');
        }
    }

    private void writeBeforePadding(char character) {
        int at = text.length();
        while (at > 0 && text.charAt(at - 1) == ' ') {
            at--;
        }
        text.insert(at, character);
    }

    private void dropLonePoint() {
        int point = text.indexOf(".");
        if (point >= 0 && (point == text.length() - 1 || text.charAt(point + 1) == ' ')) {
            text.setCharAt(point, ' ');
        }
    }

    private char last() {
        return text.isEmpty() ? 0 : text.charAt(text.length() - 1);
    }
}
