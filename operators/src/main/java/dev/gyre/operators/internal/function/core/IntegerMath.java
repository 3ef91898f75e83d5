package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.row.Layout;

/** Arithmetic on integers that fails where Java's would wrap around. */
public final class IntegerMath {
    private static final String OVERFLOW = "ARITHMETIC_OVERFLOW";
    private static final String SMALL_OVERFLOW = "BINARY_ARITHMETIC_OVERFLOW";

    /** The smallest value of an integer type, which has no negative. */
    public record Smallest(long value) {}

    private IntegerMath() {}

    static long smallest(DataType type) {
        return switch (Layout.of(type)) {
            case BYTE -> Byte.MIN_VALUE;
            case SHORT -> Short.MIN_VALUE;
            case INT -> Integer.MIN_VALUE;
            default -> Long.MIN_VALUE;
        };
    }

    public static int addBytes(int a, int b) {
        return small(a + b, Byte.MIN_VALUE, a, "+", b);
    }

    public static int subtractBytes(int a, int b) {
        return small(a - b, Byte.MIN_VALUE, a, "-", b);
    }

    public static int multiplyBytes(int a, int b) {
        return small(a * b, Byte.MIN_VALUE, a, "*", b);
    }

    public static int addShorts(int a, int b) {
        return small(a + b, Short.MIN_VALUE, a, "+", b);
    }

    public static int subtractShorts(int a, int b) {
        return small(a - b, Short.MIN_VALUE, a, "-", b);
    }

    public static int multiplyShorts(int a, int b) {
        return small(a * b, Short.MIN_VALUE, a, "*", b);
    }

    private static int small(int result, int smallest, int a, String operator, int b) {
        if (result < smallest || result > ~smallest) {
            throw overflow(SMALL_OVERFLOW, a, operator, b);
        }
        return result;
    }

    public static int addInts(long a, long b) {
        return toInt(a + b, a, "+", b);
    }

    public static int subtractInts(long a, long b) {
        return toInt(a - b, a, "-", b);
    }

    public static int multiplyInts(long a, long b) {
        return toInt(a * b, a, "*", b);
    }

    private static int toInt(long result, long a, String operator, long b) {
        if (result != (int) result) {
            throw overflow(OVERFLOW, a, operator, b);
        }
        return (int) result;
    }

    public static long addLongs(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(OVERFLOW, a, "+", b);
        }
    }

    public static long subtractLongs(long a, long b) {
        try {
            return Math.subtractExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(OVERFLOW, a, "-", b);
        }
    }

    public static long multiplyLongs(long a, long b) {
        try {
            return Math.multiplyExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(OVERFLOW, a, "*", b);
        }
    }

    public static long quotient(long a, long b) {
        if (b == 0) {
            throw divisionByZero(a);
        }
        if (a == Long.MIN_VALUE && b == -1) {
            throw overflow(OVERFLOW, a, "div", b);
        }
        return a / b;
    }

    public static long remainder(long a, long b) {
        if (b == 0) {
            throw remainderByZero(a);
        }
        return a % b;
    }

    public static long modulo(long a, long b) {
        long remainder = remainder(a, b);
        return remainder < 0 && b > 0 ? remainder + b : remainder;
    }

    public static long negate(long value, Smallest smallest) {
        if (value == smallest.value) {
            throw DataException.about(
                    OVERFLOW, "The negative of {} is too large for its type. Cast to a wider one.", value);
        }
        return -value;
    }

    public static long abs(long value, Smallest smallest) {
        return value < 0 ? negate(value, smallest) : value;
    }

    private static DataException overflow(String condition, long a, String operator, long b) {
        return DataException.about(
                condition,
                "{} " + operator
                        + " {} is too large for its type. Cast to a wider one, or use a try_ function to get null.",
                a,
                b);
    }

    static DataException divisionByZero(Object dividend) {
        return DataException.about("DIVIDE_BY_ZERO", "{} is divided by zero. Use try_divide to get null.", dividend);
    }

    static DataException remainderByZero(Object dividend) {
        return DataException.about(
                "REMAINDER_BY_ZERO", "{} is divided by zero for a remainder. Use try_mod to get null.", dividend);
    }
}
