package dev.gyre.operators.internal.function.math;

import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Scalar;

/** Powers, roots and logarithms. All use {@link StrictMath}: {@link Math} may differ between machines, and a replay must not. */
public final class Powers {
    private static final double LN_2 = StrictMath.log(2);
    private static final int LARGEST_FACTORIAL = 20;

    private Powers() {}

    @Scalar(name = "e", canFail = false, doc = "Euler's number.")
    public static double e() {
        return Math.E;
    }

    @Scalar(name = "exp", canFail = false, doc = "Euler's number raised to a power.")
    public static double exp(double power) {
        return StrictMath.exp(power);
    }

    @Scalar(name = "expm1", canFail = false, doc = "`exp(power) - 1`, precise near zero.")
    public static double expm1(double power) {
        return StrictMath.expm1(power);
    }

    @Scalar(name = "pow", aliases = "power", canFail = false, doc = "The base raised to a power.")
    public static double pow(double base, double power) {
        return StrictMath.pow(base, power);
    }

    @Scalar(name = "sqrt", canFail = false, doc = "The square root; NaN below zero.")
    public static double sqrt(double number) {
        return StrictMath.sqrt(number);
    }

    @Scalar(name = "cbrt", canFail = false, doc = "The cube root.")
    public static double cbrt(double number) {
        return StrictMath.cbrt(number);
    }

    @Scalar(name = "hypot", canFail = false, doc = "`sqrt(x * x + y * y)`, without overflow on the way.")
    public static double hypot(double x, double y) {
        return StrictMath.hypot(x, y);
    }

    @Scalar(
            name = "ln",
            canFail = false,
            doc = "The natural logarithm. Like all logarithms, it is null unless the number is positive.")
    public static double ln(double number, NullResult result) {
        return number <= 0 ? result.none() : StrictMath.log(number);
    }

    @Scalar(name = "log", canFail = false, doc = "The logarithm to a base, by default the natural one.")
    public static double log(double number, NullResult result) {
        return ln(number, result);
    }

    @Scalar(name = "log", canFail = false)
    public static double log(double base, double number, NullResult result) {
        return base <= 0 || number <= 0 ? result.none() : StrictMath.log(number) / StrictMath.log(base);
    }

    @Scalar(name = "log2", canFail = false, doc = "The logarithm to base 2.")
    public static double log2(double number, NullResult result) {
        return ln(number, result) / LN_2;
    }

    @Scalar(name = "log10", canFail = false, doc = "The logarithm to base 10.")
    public static double log10(double number, NullResult result) {
        return number <= 0 ? result.none() : StrictMath.log10(number);
    }

    @Scalar(name = "log1p", canFail = false, doc = "`ln(1 + number)`, precise near zero.")
    public static double log1p(double number, NullResult result) {
        return number <= -1 ? result.none() : StrictMath.log1p(number);
    }

    @Scalar(
            name = "factorial",
            canFail = false,
            doc = "The product of 1 to the number; null unless that is from 0 to 20.")
    public static long factorial(int number, NullResult result) {
        if (number < 0 || number > LARGEST_FACTORIAL) {
            return result.none();
        }
        long product = 1;
        for (int factor = 2; factor <= number; factor++) {
            product *= factor;
        }
        return product;
    }
}
