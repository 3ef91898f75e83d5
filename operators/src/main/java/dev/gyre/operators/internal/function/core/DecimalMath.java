package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.row.Decimal;
import java.math.RoundingMode;

/** Arithmetic on decimals. The caller rounds each result to its type. */
public final class DecimalMath {
    private DecimalMath() {}

    /** For unscaled values whose result is known to have at most 18 digits. */
    public static long addUnscaled(long a, long b) {
        return a + b;
    }

    public static long subtractUnscaled(long a, long b) {
        return a - b;
    }

    public static long multiplyUnscaled(long a, long b) {
        return a * b;
    }

    public static Decimal add(Decimal a, Decimal b) {
        return a.add(b);
    }

    public static Decimal subtract(Decimal a, Decimal b) {
        return a.subtract(b);
    }

    public static Decimal multiply(Decimal a, Decimal b) {
        return a.multiply(b);
    }

    public static Decimal divide(Decimal a, Decimal b, DecimalType result) {
        if (b.signum() == 0) {
            throw IntegerMath.divisionByZero(a);
        }
        return a.divide(b, result.scale(), RoundingMode.HALF_UP);
    }

    /** As in Spark, a quotient beyond a long keeps its low bits. */
    public static long quotient(Decimal a, Decimal b) {
        if (b.signum() == 0) {
            throw IntegerMath.divisionByZero(a);
        }
        return a.divide(b, 0, RoundingMode.DOWN).low();
    }

    public static Decimal remainder(Decimal a, Decimal b) {
        if (b.signum() == 0) {
            throw IntegerMath.remainderByZero(a);
        }
        return a.remainder(b);
    }

    public static Decimal modulo(Decimal a, Decimal b) {
        return remainder(a, b).signum() < 0 && b.signum() > 0 ? a.add(b) : a;
    }

    public static Decimal negate(Decimal value) {
        return value.negate();
    }

    public static Decimal abs(Decimal value) {
        return value.abs();
    }
}
