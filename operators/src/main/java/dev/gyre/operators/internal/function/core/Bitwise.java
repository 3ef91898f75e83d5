package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Value;

/** The bits of integers. */
public final class Bitwise {
    private Bitwise() {}

    @Rule(name = "&", arguments = "a, b", doc = "The bits that are set in both.")
    public static Expression and(Invocation call) {
        return binary(call, "both");
    }

    @Rule(name = "|", arguments = "a, b", doc = "The bits that are set in either.")
    public static Expression or(Invocation call) {
        return binary(call, "either");
    }

    @Rule(name = "^", arguments = "a, b", doc = "The bits that are set in just one.")
    public static Expression xor(Invocation call) {
        return binary(call, "justOne");
    }

    private static Expression binary(Invocation call, String method) {
        call.requireCount(2);
        DataType common = Coercion.commonType(call.type(0), call.type(1));
        DataType type = common == DataType.VOID ? DataType.INT : common;
        if (type == null || !Types.isIntegral(type)) {
            throw call.wrongOperands();
        }
        return MethodCall.of(Signature.of(Bitwise.class, method))
                .asInfallible()
                .call(call.name(), type, Coercion.implicitCasts(call.arguments(), type));
    }

    public static long both(long a, long b) {
        return a & b;
    }

    public static long either(long a, long b) {
        return a | b;
    }

    public static long justOne(long a, long b) {
        return a ^ b;
    }

    @Scalar(name = "~", canFail = false, doc = "The integer with every bit flipped.")
    @Sql("$0")
    public static long not(@Sql("INTEGRAL") long value) {
        return ~value;
    }

    @Scalar(name = "shiftleft", aliases = "<<", canFail = false, priority = 1, doc = "Moves the bits up.")
    public static int shiftLeft(int value, int places) {
        return value << places;
    }

    @Scalar(name = "shiftleft", aliases = "<<", canFail = false)
    public static long shiftLongLeft(long value, int places) {
        return value << places;
    }

    @Scalar(
            name = "shiftright",
            aliases = ">>",
            canFail = false,
            priority = 1,
            doc = "Moves the bits down, keeping the sign.")
    public static int shiftRight(int value, int places) {
        return value >> places;
    }

    @Scalar(name = "shiftright", aliases = ">>", canFail = false)
    public static long shiftLongRight(long value, int places) {
        return value >> places;
    }

    @Scalar(
            name = "shiftrightunsigned",
            aliases = ">>>",
            canFail = false,
            priority = 1,
            doc = "Moves the bits down, filling with zeros.")
    public static int shiftUnsigned(int value, int places) {
        return value >>> places;
    }

    @Scalar(name = "shiftrightunsigned", aliases = ">>>", canFail = false)
    public static long shiftLongUnsigned(long value, int places) {
        return value >>> places;
    }

    @Scalar(
            name = "bit_count",
            canFail = false,
            priority = 1,
            doc = "The number of bits that are set in the integer as a `BIGINT`.")
    public static int bitCount(@Sql("INTEGRAL") long value) {
        return Long.bitCount(value);
    }

    @Scalar(name = "bit_count", canFail = false)
    public static int bitCountOfBoolean(@Exact boolean value) {
        return value ? 1 : 0;
    }

    @Scalar(name = "bit_get", aliases = "getbit", doc = "The bit at a position, counted from 0 at the lowest.")
    public static byte bitGet(@Sql("INTEGRAL") Value value, int position) {
        int bits = Long.numberOfTrailingZeros(IntegerMath.smallest(value.type())) + 1;
        if (position < 0 || position >= bits) {
            throw DataException.about(
                    "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE",
                    "There is no bit {}: positions go from 0 to " + (bits - 1) + ".",
                    position);
        }
        return (byte) ((value.getLong() >> position) & 1);
    }
}
