package dev.gyre.operators.internal.function.core;

/** Arithmetic on doubles. It serves floats too: one operation on two, rounded back to a float, gives a float's own result. */
public final class FloatingMath {
    private FloatingMath() {}

    public static double add(double a, double b) {
        return a + b;
    }

    public static double subtract(double a, double b) {
        return a - b;
    }

    public static double multiply(double a, double b) {
        return a * b;
    }

    public static double divide(double a, double b) {
        if (b == 0) {
            throw IntegerMath.divisionByZero(a);
        }
        return a / b;
    }

    public static double remainder(double a, double b) {
        if (b == 0) {
            throw IntegerMath.remainderByZero(a);
        }
        return a % b;
    }

    public static double modulo(double a, double b) {
        double remainder = remainder(a, b);
        return remainder < 0 ? (remainder + b) % b : remainder;
    }

    public static double negate(double value) {
        return -value;
    }

    public static double abs(double value) {
        return Math.abs(value);
    }
}
