package dev.gyre.operators.internal.row;

import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.DataException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A reusable exact number to calculate in; operations change it in place. It allocates nothing while its digits fit in
 * 127 bits and divisors in 63, and beyond that goes on as a {@link BigDecimal}.
 */
public final class Decimal {
    private static final int WIDE_BYTES = 2 * Long.BYTES;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    private final Magnitude magnitude = new Magnitude();
    private final Magnitude operand = new Magnitude();
    private final Slice wide = Slice.of(new byte[WIDE_BYTES]);
    private boolean negative;
    private int scale;
    /** If not null, this is the number and the magnitude means nothing. */
    private @Nullable BigDecimal huge;

    /** Ten to a power of at most 18. */
    public static long powerOfTen(int exponent) {
        return Magnitude.powerOfTen(exponent);
    }

    public Decimal set(long unscaled, int newScale) {
        return set(unscaled >> 63, unscaled, newScale);
    }

    /** Takes the two halves of an unscaled value in two's complement. */
    public Decimal set(long high, long low, int newScale) {
        negative = high < 0;
        magnitude.set(negative ? Magnitude.negatedHigh(high, low) : high, negative ? -low : low);
        scale = newScale;
        huge = null;
        return this;
    }

    /** Takes the bytes of a decimal of more than 18 digits. */
    public Decimal set(Slice unscaled, int newScale) {
        return set(unscaled.longAt(Long.BYTES), unscaled.longAt(0), newScale);
    }

    /** Takes a decimal or an integer that is not null. */
    public Decimal set(Value value) {
        int newScale = value.type() instanceof DecimalType type ? type.scale() : 0;
        return value.hasBytes() ? set(value.getSlice(), newScale) : set(value.getLong(), newScale);
    }

    public Decimal set(Decimal other) {
        magnitude.set(other.magnitude.high, other.magnitude.low);
        negative = other.negative;
        scale = other.scale;
        huge = other.huge;
        return this;
    }

    public Decimal set(BigDecimal value) {
        BigInteger unscaled = value.unscaledValue();
        set(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue(), value.scale());
        huge = unscaled.abs().bitLength() < 2 * Long.SIZE ? null : value;
        return this;
    }

    public int scale() {
        return scale;
    }

    public int signum() {
        return huge != null ? huge.signum() : magnitude.isZero() ? 0 : negative ? -1 : 1;
    }

    /** Whether the unscaled value has at most this many digits, up to 38. */
    public boolean fits(int precision) {
        return huge == null && magnitude.hasAtMostDigits(precision);
    }

    /** Whether the unscaled value is within the range of a long. */
    public boolean fitsLong() {
        return huge == null && high() == low() >> 63;
    }

    /** The lower half of the unscaled value, which is all of it if it {@link #fitsLong}. */
    public long low() {
        return negative ? -magnitude.low : magnitude.low;
    }

    /** The upper half of an unscaled value that {@link #fits} 38 digits. */
    public long high() {
        return negative ? Magnitude.negatedHigh(magnitude.high, magnitude.low) : magnitude.high;
    }

    /** The bytes of a decimal of more than 18 digits, valid until this method is next called. */
    public Slice toSlice() {
        wide.buffer().putLong(0, low());
        wide.buffer().putLong(Long.BYTES, high());
        return wide;
    }

    /** Stores a number that has been {@linkplain #roundTo rounded to} the holder's type. */
    public Value storeIn(Value holder) {
        return holder.hasBytes() ? holder.setSlice(toSlice()) : holder.setLong(low());
    }

    public BigDecimal toBigDecimal() {
        if (huge != null) {
            return huge;
        }
        return fitsLong()
                ? BigDecimal.valueOf(low(), scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(WIDE_BYTES)
                                .putLong(high())
                                .putLong(low())
                                .array()),
                        scale);
    }

    /** Whether the digits and the power of ten are both exact as doubles, so that {@link #toDouble} allocates nothing. */
    public boolean isShort() {
        return huge == null
                && magnitude.fitsLong()
                && magnitude.low <= LARGEST_EXACT_DOUBLE
                && scale >= 0
                && scale <= Layout.MAX_LONG_DIGITS;
    }

    /** The nearest double. */
    public double toDouble() {
        return isShort()
                ? (double) low() / (double) powerOfTen(scale)
                : toBigDecimal().doubleValue();
    }

    /** For reading text: puts one more digit, of at most 38, at the end of the unscaled value. */
    public void appendDigit(int digit) {
        magnitude.multiply(10);
        magnitude.add(0, digit);
    }

    /** For reading text: rounds away from zero. */
    public void incrementLastDigit() {
        magnitude.add(0, 1);
    }

    public Decimal negate() {
        negative = !negative;
        huge = huge == null ? null : huge.negate();
        return this;
    }

    public Decimal abs() {
        return signum() < 0 ? negate() : this;
    }

    /** Multiplies by a power of ten by moving the point. */
    public Decimal movePointRight(int places) {
        scale -= places;
        huge = huge == null ? null : huge.scaleByPowerOfTen(places);
        return this;
    }

    public Decimal add(Decimal other) {
        return add(other, other.negative) ? this : set(toBigDecimal().add(other.toBigDecimal()));
    }

    public Decimal subtract(Decimal other) {
        return add(other, !other.negative) ? this : set(toBigDecimal().subtract(other.toBigDecimal()));
    }

    private boolean add(Decimal other, boolean otherNegative) {
        if (!alignWith(other)) {
            return false;
        }
        if (negative == otherNegative) {
            return magnitude.add(operand.high, operand.low);
        }
        negative ^= magnitude.distanceTo(operand.high, operand.low);
        return true;
    }

    /** Brings this number, and the other's magnitude as the operand, to the larger of their scales. */
    private boolean alignWith(Decimal other) {
        operand.set(other.magnitude.high, other.magnitude.low);
        return other.huge == null
                && raiseScale(Math.max(scale, other.scale))
                && operand.multiplyByPowerOfTen(scale - other.scale);
    }

    private boolean raiseScale(int newScale) {
        boolean fits = huge == null && magnitude.multiplyByPowerOfTen(newScale - scale);
        if (fits) {
            scale = newScale;
        }
        return fits;
    }

    public Decimal multiply(Decimal other) {
        if (huge == null && other.huge == null && (other.magnitude.fitsLong() || magnitude.fitsLong())) {
            Magnitude larger = other.magnitude.fitsLong() ? magnitude : other.magnitude;
            operand.set(larger.high, larger.low);
            if (operand.multiply(larger == magnitude ? other.magnitude.low : magnitude.low)) {
                magnitude.set(operand.high, operand.low);
                negative ^= other.negative;
                scale += other.scale;
                return this;
            }
        }
        return set(toBigDecimal().multiply(other.toBigDecimal()));
    }

    /** Divides by a number that is not zero, and rounds to a scale. */
    public Decimal divide(Decimal divisor, int newScale, RoundingMode mode) {
        int shift = newScale + divisor.scale - scale;
        operand.set(divisor.magnitude.high, divisor.magnitude.low);
        if (huge == null
                && divisor.huge == null
                && operand.multiplyByPowerOfTen(Math.max(-shift, 0))
                && operand.fitsLong()
                && magnitude.multiplyByPowerOfTen(Math.max(shift, 0))) {
            negative ^= divisor.negative;
            scale = newScale;
            return divideAndRound(operand.low, false, mode);
        }
        return set(toBigDecimal().divide(divisor.toBigDecimal(), newScale, mode));
    }

    /** The remainder of a division by a number that is not zero. It has the sign of this one. */
    public Decimal remainder(Decimal divisor) {
        if (alignWith(divisor) && operand.fitsLong()) {
            magnitude.set(0, magnitude.divide(operand.low));
            return this;
        }
        return set(toBigDecimal().remainder(divisor.toBigDecimal()));
    }

    /** Changes the scale, which may be negative. */
    public Decimal rescale(int newScale, RoundingMode mode) {
        if (newScale >= scale && raiseScale(newScale)) {
            return this;
        }
        if (huge != null || newScale > scale) {
            return set(toBigDecimal().setScale(newScale, mode));
        }
        boolean droppedSome = false;
        // Once two digits more than the number can have are dropped, dropping others changes nothing.
        int digits = (int) Math.min((long) scale - newScale, DecimalType.MAX_PRECISION + 3);
        for (; digits > Layout.MAX_LONG_DIGITS; digits -= Layout.MAX_LONG_DIGITS) {
            droppedSome |= magnitude.divide(powerOfTen(Layout.MAX_LONG_DIGITS)) != 0;
        }
        scale = newScale;
        return divideAndRound(powerOfTen(digits), droppedSome, mode);
    }

    private Decimal divideAndRound(long divisor, boolean droppedSome, RoundingMode mode) {
        long remainder = magnitude.divide(divisor);
        boolean inexact = remainder != 0 || droppedSome;
        int againstHalf = Long.compare(remainder, divisor - remainder);
        boolean awayFromZero = switch (mode) {
            case DOWN, UNNECESSARY -> false;
            case UP -> inexact;
            case CEILING -> inexact && !negative;
            case FLOOR -> inexact && negative;
            case HALF_UP -> againstHalf >= 0;
            case HALF_DOWN -> againstHalf > 0 || (againstHalf == 0 && droppedSome);
            case HALF_EVEN -> againstHalf > 0 || (againstHalf == 0 && (droppedSome || (magnitude.low & 1) != 0));
        };
        if (awayFromZero) {
            magnitude.add(0, 1);
        }
        return this;
    }

    /** Rounds half up to the type's scale, and says whether the result fits its precision. */
    public boolean roundTo(DecimalType type) {
        return (scale == type.scale() ? this : rescale(type.scale(), RoundingMode.HALF_UP)).fits(type.precision());
    }

    /** {@link #roundTo}, failing if the result does not fit. */
    public Decimal require(DecimalType type) {
        if (!roundTo(type)) {
            throw DataException.about(
                    "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
                    "{} does not fit in " + type.sql() + ". Cast to a wider type, or use a try_ function to get null.",
                    toBigDecimal());
        }
        return this;
    }

    /** Appends the number without an exponent, with all the digits of its scale. */
    public SliceBuilder appendTo(SliceBuilder out) {
        if (huge != null || scale < 0) {
            return out.appendText(toBigDecimal().toPlainString());
        }
        int digits = scale + 1;
        while (digits <= DecimalType.MAX_PRECISION && !magnitude.hasAtMostDigits(digits)) {
            digits++;
        }
        if (signum() < 0) {
            out.appendByte('-');
        }
        out.extend(digits + (scale > 0 ? 1L : 0L));
        operand.set(magnitude.high, magnitude.low);
        int at = out.length();
        for (int place = 0; place < digits; place++) {
            if (place == scale && place > 0) {
                out.buffer().putByte(--at, (byte) '.');
            }
            out.buffer().putByte(--at, (byte) ('0' + operand.removeLastDigit()));
        }
        return out;
    }

    @Override
    public String toString() {
        return toBigDecimal().toPlainString();
    }
}
