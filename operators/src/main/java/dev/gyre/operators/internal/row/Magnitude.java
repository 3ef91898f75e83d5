package dev.gyre.operators.internal.row;

import dev.gyre.api.DecimalType;

/** A reusable whole number from 0 to 2^127 - 1. An operation that would leave that range gives false and changes nothing. */
final class Magnitude {
    private static final long HALF_MASK = 0xFFFFFFFFL;
    private static final long[] POWERS_HIGH = new long[DecimalType.MAX_PRECISION + 1];
    private static final long[] POWERS_LOW = new long[DecimalType.MAX_PRECISION + 1];

    static {
        Magnitude power = new Magnitude();
        power.set(0, 1);
        for (int exponent = 0; exponent < POWERS_LOW.length; exponent++) {
            POWERS_HIGH[exponent] = power.high;
            POWERS_LOW[exponent] = power.low;
            power.multiply(10);
        }
    }

    long high;
    long low;

    static long powerOfTen(int exponent) {
        return POWERS_LOW[exponent];
    }

    void set(long newHigh, long newLow) {
        high = newHigh;
        low = newLow;
    }

    boolean isZero() {
        return (high | low) == 0;
    }

    boolean fitsLong() {
        return high == 0 && low >= 0;
    }

    boolean hasAtMostDigits(int digits) {
        return compareTo(POWERS_HIGH[digits], POWERS_LOW[digits]) < 0;
    }

    int compareTo(long otherHigh, long otherLow) {
        return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
    }

    boolean add(long otherHigh, long otherLow) {
        long sumLow = low + otherLow;
        long sumHigh = high + otherHigh + (Long.compareUnsigned(sumLow, low) < 0 ? 1 : 0);
        if (sumHigh >= 0) {
            set(sumHigh, sumLow);
        }
        return sumHigh >= 0;
    }

    /** Becomes the distance to the other number, and says whether that was the larger. */
    boolean distanceTo(long otherHigh, long otherLow) {
        set(high - otherHigh - (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0), low - otherLow);
        boolean negative = high < 0;
        if (negative) {
            set(negatedHigh(high, low), -low);
        }
        return negative;
    }

    /** The upper half of the two's complement of 128 bits. */
    static long negatedHigh(long high, long low) {
        return ~high + (low == 0 ? 1 : 0);
    }

    /** The factor is not negative. */
    boolean multiply(long factor) {
        long carry = Math.multiplyHigh(low, factor) + ((low >> 63) & factor);
        long upper = high * factor;
        if (Math.multiplyHigh(high, factor) != 0 || upper < 0 || upper + carry < 0) {
            return false;
        }
        set(upper + carry, low * factor);
        return true;
    }

    boolean multiplyByPowerOfTen(int exponent) {
        if (exponent > DecimalType.MAX_PRECISION) {
            return isZero();
        }
        long oldHigh = high;
        long oldLow = low;
        for (int left = exponent; left > 0; left -= Layout.MAX_LONG_DIGITS) {
            if (!multiply(powerOfTen(Math.min(left, Layout.MAX_LONG_DIGITS)))) {
                set(oldHigh, oldLow);
                return false;
            }
        }
        return true;
    }

    /** Divides by a positive number, and gives the remainder. */
    long divide(long divisor) {
        long dividendLow = low;
        if (fitsLong()) {
            low /= divisor;
        } else {
            low = divide(high % divisor, low, divisor);
            high /= divisor;
        }
        return dividendLow - low * divisor;
    }

    /** Division by a constant is compiled to a multiplication. */
    long removeLastDigit() {
        if (!fitsLong()) {
            return divide(10);
        }
        long digit = low % 10;
        low /= 10;
        return digit;
    }

    /** Long division in two digits of 32 bits. The upper half is less than the divisor, so the quotient has 64 bits. */
    private static long divide(long upper, long lower, long divisor) {
        int shift = Long.numberOfLeadingZeros(divisor);
        long scaledDivisor = divisor << shift;
        long rest = (upper << shift) | (lower >>> (Long.SIZE - shift));
        long digits = lower << shift;
        long first = quotientDigit(rest, digits >>> Integer.SIZE, scaledDivisor);
        rest = (rest << Integer.SIZE) + (digits >>> Integer.SIZE) - first * scaledDivisor;
        return (first << Integer.SIZE) | quotientDigit(rest, digits & HALF_MASK, scaledDivisor);
    }

    /** Guesses from the divisor's upper half, whose top bit is set, so that the guess is at most two too large. */
    private static long quotientDigit(long rest, long nextDigit, long divisor) {
        long divisorUpper = divisor >>> Integer.SIZE;
        long guess = Long.divideUnsigned(rest, divisorUpper);
        long remainder = rest - guess * divisorUpper;
        while (remainder <= HALF_MASK
                && (guess > HALF_MASK
                        || Long.compareUnsigned(guess * (divisor & HALF_MASK), (remainder << Integer.SIZE) | nextDigit)
                                > 0)) {
            guess--;
            remainder += divisorUpper;
        }
        return guess;
    }
}
