package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Reads and writes runs of ASCII digits without allocating. */
public final class Digits {
    /** The most digits that always fit in a {@code long}. */
    public static final int MAX_IN_LONG = 18;

    private Digits() {}

    public static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** Where the digits that start at {@code from} end, at the latest at {@code limit}. */
    public static int end(Slice text, int from, int limit) {
        int end = from;
        while (end < limit && isDigit(text.byteAt(end))) {
            end++;
        }
        return end;
    }

    /** The value of some bytes that are known to be digits, and few enough. */
    public static long value(Slice text, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = value * 10 + (text.byteAt(i) - '0');
        }
        return value;
    }

    /** The value of the digits after a point, in units of {@code 10^-scale}. Further digits are dropped. */
    public static long fraction(Slice text, int from, int to, int scale) {
        int kept = Math.min(to - from, scale);
        return value(text, from, from + kept) * Decimal.powerOfTen(scale - kept);
    }

    /** The number of digits, without the sign. Zero has one. */
    public static int count(long value) {
        int count = 1;
        for (long rest = value / 10; rest != 0; rest /= 10) {
            count++;
        }
        return count;
    }

    /** Appends the digits, without the sign, after enough zeros to fill {@code minWidth}. */
    public static void append(SliceBuilder out, long value, int minWidth) {
        int width = Math.max(minWidth, count(value));
        int start = out.extend(width);
        long rest = value;
        for (int i = start + width - 1; i >= start; i--) {
            out.buffer().putByte(i, (byte) ('0' + Math.abs(rest % 10)));
            rest /= 10;
        }
    }

    /** Appends a point and a fraction in units of {@code 10^-scale}, without its last zeros; for zero, nothing. */
    public static void appendFraction(SliceBuilder out, long fraction, int scale) {
        if (fraction == 0) {
            return;
        }
        long digits = fraction;
        int width = scale;
        while (digits % 10 == 0) {
            digits /= 10;
            width--;
        }
        append(out.appendByte('.'), digits, width);
    }
}
