package dev.gyre.operators.internal.function.math;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.text.Trimming;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.jspecify.annotations.Nullable;

/** Whole numbers written in other bases. */
public final class Radixes {
    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private Radixes() {}

    @Scalar(name = "bin", canFail = false, doc = "The 64 bits of a whole number in binary, without leading zeros.")
    public static Slice bin(long number, SliceBuilder out) {
        return appendUnsigned(out, number, 2).slice();
    }

    @Scalar(
            name = "conv",
            doc =
                    "A number of 64 bits, from one base of 2 to 36 to another. It is unsigned unless `toBase` is negative. Reading "
                            + "stops at the first character that is not a digit.")
    public static @Nullable Slice conv(Slice number, int fromBase, int toBase, @Scratch Slice view, SliceBuilder out) {
        Slice text = Trimming.trim(number, view);
        if (!isBase(fromBase) || !isBase(Math.abs(toBase)) || text.length() == 0) {
            return null;
        }
        boolean minus = text.byteAt(0) == '-';
        long value = parseUnsigned(text, minus ? 1 : 0, fromBase);
        if (toBase > 0) {
            return appendUnsigned(out, !minus ? value : value < 0 ? -1 : -value, toBase)
                    .slice();
        }
        return appendUnsigned(minus || value < 0 ? out.appendByte('-') : out, value < 0 ? -value : value, -toBase)
                .slice();
    }

    public static SliceBuilder appendUnsigned(SliceBuilder out, long value, int base) {

        long quotient = Long.divideUnsigned(value, base);
        if (quotient != 0) {
            appendUnsigned(out, quotient, base);
        }
        return out.appendByte(DIGITS.charAt((int) (value - quotient * base)));
    }

    private static long parseUnsigned(Slice text, int from, int base) {
        long value = 0;
        for (int at = from; at < text.length(); at++) {
            int digit = Character.digit(text.byteAt(at), base);
            if (digit < 0) {
                break;
            }
            if (Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, base)) > 0) {
                throw DataException.about("ARITHMETIC_OVERFLOW", "{} does not fit in 64 bits.", text);
            }
            value = value * base + digit;
        }
        return value;
    }

    private static boolean isBase(int base) {
        return base >= Character.MIN_RADIX && base <= Character.MAX_RADIX;
    }
}
