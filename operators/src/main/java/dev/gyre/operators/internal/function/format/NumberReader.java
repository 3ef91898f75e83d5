package dev.gyre.operators.internal.function.format;

import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.format.NumberPattern.Sign;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/** Reads numbers by a {@link NumberPattern}, which is the second argument of its call. Owned by one thread. */
public final class NumberReader {
    private final NumberPattern pattern;
    private final int[] groupSizes;
    private final Decimal number = new Decimal();
    private final Decimal operand = new Decimal();
    private final Slice text = new Slice();
    private int at;
    private boolean negative;
    private boolean hasDigits;

    public NumberReader(CallSite site) {
        pattern = NumberPattern.compile(String.valueOf(site.constant(1)));
        groupSizes = new int[pattern.whole().length() - pattern.wholeDigits() + 1];
    }

    /** The number, or null if the text does not fit the pattern. */
    @Nullable
    Decimal read(Slice source) {
        text.wrap(source);
        at = 0;
        negative = false;
        hasDigits = false;
        number.set(0, 0);
        boolean bracketed = pattern.brackets() && take('<');
        readSign(pattern.leading());
        if ((pattern.dollar() && !take('$')) || (!pattern.whole().isEmpty() && !readWhole())) {
            return null;
        }
        int places = pattern.point() && take('.') ? readDigits(pattern.scale()) : 0;
        readSign(pattern.trailing());
        if (!hasDigits || places > pattern.scale() || (bracketed && !take('>')) || at < text.length()) {
            return null;
        }
        number.movePointRight(-places);
        return negative != bracketed ? number.negate() : number;
    }

    private void readSign(Sign sign) {
        if (sign != Sign.NONE && !(sign == Sign.PLUS_OR_MINUS && take('+')) && take('-')) {
            negative = !negative;
        }
    }

    /** Groups are matched from the right. A group of nines may be short or missing, and one of zeros must be full. */
    private boolean readWhole() {
        int groups = 0;
        do {
            if (groups == groupSizes.length) {
                return false;
            }
            groupSizes[groups++] = readDigits(DecimalType.MAX_PRECISION);
        } while (take(','));
        String whole = pattern.whole();
        int end = whole.length();
        while (end > 0) {
            int start = whole.lastIndexOf(',', end - 1) + 1;
            int found = groups > 0 ? groupSizes[--groups] : 0;
            if (found > end - start || (whole.charAt(start) == '0' && found < end - start)) {
                return false;
            }
            end = start - 1;
        }
        return true;
    }

    /** Counts the digits, passing over white space. It stops at one more than {@code most}, which is enough to refuse. */
    private int readDigits(int most) {
        int count = 0;
        for (; at < text.length() && count <= most; at++) {
            byte character = text.byteAt(at);
            if (Digits.isDigit(character)) {
                number.multiply(operand.set(10, 0)).add(operand.set(character - '0', 0));
                count++;
                hasDigits = true;
            } else if (!Character.isWhitespace(character)) {
                break;
            }
        }
        return count;
    }

    private boolean take(char character) {
        boolean found = at < text.length() && text.byteAt(at) == character;
        at += found ? 1 : 0;
        return found;
    }
}
