package dev.gyre.operators.internal.function.math;

import dev.gyre.operators.internal.function.Scalar;

/** Angles, in radians, and the hyperbolic functions. */
public final class Trigonometry {
    /** Beyond this, adding 1 to a square changes nothing, and the square may overflow. */
    private static final double LARGE = 0x1p28;

    private static final double LN_2 = StrictMath.log(2);

    private Trigonometry() {}

    @Scalar(name = "pi", canFail = false, doc = "The ratio of a circle's circumference to its diameter.")
    public static double pi() {
        return Math.PI;
    }

    @Scalar(name = "degrees", canFail = false, doc = "Radians as degrees.")
    public static double degrees(double radians) {
        return StrictMath.toDegrees(radians);
    }

    @Scalar(name = "radians", canFail = false, doc = "Degrees as radians.")
    public static double radians(double degrees) {
        return StrictMath.toRadians(degrees);
    }

    @Scalar(name = "sin", canFail = false, doc = "The sine.")
    public static double sin(double radians) {
        return StrictMath.sin(radians);
    }

    @Scalar(name = "cos", canFail = false, doc = "The cosine.")
    public static double cos(double radians) {
        return StrictMath.cos(radians);
    }

    @Scalar(name = "tan", canFail = false, doc = "The tangent.")
    public static double tan(double radians) {
        return StrictMath.tan(radians);
    }

    @Scalar(name = "csc", canFail = false, doc = "The cosecant.")
    public static double csc(double radians) {
        return 1 / sin(radians);
    }

    @Scalar(name = "sec", canFail = false, doc = "The secant.")
    public static double sec(double radians) {
        return 1 / cos(radians);
    }

    @Scalar(name = "cot", canFail = false, doc = "The cotangent.")
    public static double cot(double radians) {
        return 1 / tan(radians);
    }

    @Scalar(name = "asin", canFail = false, doc = "The angle with this sine.")
    public static double asin(double sine) {
        return StrictMath.asin(sine);
    }

    @Scalar(name = "acos", canFail = false, doc = "The angle with this cosine.")
    public static double acos(double cosine) {
        return StrictMath.acos(cosine);
    }

    @Scalar(name = "atan", canFail = false, doc = "The angle with this tangent.")
    public static double atan(double tangent) {
        return StrictMath.atan(tangent);
    }

    @Scalar(name = "atan2", canFail = false, doc = "The angle from the x axis to a point.")
    public static double atan2(double y, double x) {
        return StrictMath.atan2(y + 0.0, x + 0.0); // SQL has one zero, and the sum turns -0.0 into it.
    }

    @Scalar(name = "sinh", canFail = false, doc = "The hyperbolic sine.")
    public static double sinh(double number) {
        return StrictMath.sinh(number);
    }

    @Scalar(name = "cosh", canFail = false, doc = "The hyperbolic cosine.")
    public static double cosh(double number) {
        return StrictMath.cosh(number);
    }

    @Scalar(name = "tanh", canFail = false, doc = "The hyperbolic tangent.")
    public static double tanh(double number) {
        return StrictMath.tanh(number);
    }

    @Scalar(name = "asinh", canFail = false, doc = "The inverse of `sinh`.")
    public static double asinh(double number) {
        double size = Math.abs(number);
        double square = size * size;
        return Math.copySign(
                size > LARGE
                        ? StrictMath.log(size) + LN_2
                        : StrictMath.log1p(size + square / (1 + sqrtOfOnePlus(square))),
                number);
    }

    @Scalar(name = "acosh", canFail = false, doc = "The inverse of `cosh`.")
    public static double acosh(double number) {
        if (number < 1) {
            return Double.NaN;
        }
        return number > LARGE
                ? StrictMath.log(number) + LN_2
                : StrictMath.log(number + StrictMath.sqrt(number * number - 1));
    }

    @Scalar(name = "atanh", canFail = false, doc = "The inverse of `tanh`.")
    public static double atanh(double number) {
        return (StrictMath.log1p(number) - StrictMath.log1p(-number)) / 2;
    }

    private static double sqrtOfOnePlus(double number) {
        return StrictMath.sqrt(1 + number);
    }
}
