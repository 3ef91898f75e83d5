package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.cast.NumberParser;
import dev.gyre.operators.internal.function.cast.NumberText;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.math.RoundingMode;
import java.util.List;

/** Rounds numbers of every type. A double is rounded by its shortest text, so that 1.005 becomes 1.01. */
public final class Rounding {
    /** No double has a digit this far from the point, so a scale beyond it does the same. */
    private static final int FARTHEST_SCALE = 400;
    /** Below this, the error in scaling a double is far smaller than {@link #NEAR_A_TIE}. */
    private static final double LARGEST_SCALED = 1e12;

    private static final double NEAR_A_TIE = 0.499;

    private Rounding() {}

    @Rule(
            name = "round",
            arguments = "number[, scale]",
            doc = "The number with `scale` digits after the point, 0 by default. Halves go away from zero.")
    public static Expression round(Invocation call) {
        call.requireCount(1, 2);
        return toScale(call, number(call), RoundingMode.HALF_UP);
    }

    @Rule(name = "bround", arguments = "number[, scale]", doc = "As `round`, but halves go to the even digit.")
    public static Expression bankersRound(Invocation call) {
        call.requireCount(1, 2);
        return toScale(call, number(call), RoundingMode.HALF_EVEN);
    }

    @Rule(
            name = "ceil",
            aliases = "ceiling",
            arguments = "number[, scale]",
            doc = "The number rounded up, to a whole one or to a decimal of that scale.")
    public static Expression ceil(Invocation call) {
        return directed(call, RoundingMode.CEILING);
    }

    @Rule(
            name = "floor",
            arguments = "number[, scale]",
            doc = "The number rounded down, to a whole one or to a decimal of that scale.")
    public static Expression floor(Invocation call) {
        return directed(call, RoundingMode.FLOOR);
    }

    private static Expression number(Invocation call) {
        return Types.isNumeric(call.type(0)) ? call.argument(0) : call.coerce(0, DataType.DOUBLE);
    }

    private static Expression directed(Invocation call, RoundingMode mode) {
        call.requireCount(1, 2);
        if (call.size() == 2) {
            if (!(call.type(1) == DataType.INT && Expressions.isConstant(call.argument(1)))
                    || call.constant(1).value() == null) {
                throw new GyreException(
                        "NON_FOLDABLE_ARGUMENT", "The scale of %s must be a constant INT.".formatted(call.sql()));
            }
            return toScale(call, call.coerce(0, decimalFor(call.type(0))), mode);
        }
        if (call.type(0) instanceof DecimalType decimal) {
            return decimal.scale() == 0
                    ? call.argument(0)
                    : call.bind(
                            Rounding.class,
                            "ofDecimal",
                            resultType(decimal, 0),
                            List.of(call.argument(0), Literal.of(0)),
                            mode);
        }
        return call.type(0) == DataType.BIGINT
                ? call.argument(0)
                : call.bind(Rounding.class, "toWhole", DataType.BIGINT, List.of(call.coerce(0, DataType.DOUBLE)), mode);
    }

    private static DecimalType decimalFor(DataType type) {
        if (Types.isFloatingPoint(type)) {
            return type == DataType.FLOAT ? new DecimalType(14, 7) : new DecimalType(30, 15);
        }
        return Types.isExact(type) ? Types.asDecimal(type) : new DecimalType(DecimalType.MAX_PRECISION, 18);
    }

    private static Expression toScale(Invocation call, Expression number, RoundingMode mode) {
        Object given =
                call.size() == 1 ? (Object) 0 : call.constant(1, DataType.INT).value();
        int scale = given == null ? 0 : Math.max(-FARTHEST_SCALE, Math.min(FARTHEST_SCALE, (Integer) given));
        List<Expression> operands =
                List.of(number, given == null ? new Literal(null, DataType.INT) : Literal.of(scale));
        if (number.type() instanceof DecimalType decimal) {
            return call.bind(Rounding.class, "ofDecimal", resultType(decimal, scale), operands, mode);
        }
        return call.bind(
                Rounding.class,
                Types.isIntegral(number.type()) ? "ofInteger" : "ofDouble",
                number.type(),
                operands,
                mode);
    }

    /** Rounding may carry into one more whole digit. */
    private static DecimalType resultType(DecimalType type, int scale) {
        int wholeDigits = Math.max(type.precision() - type.scale(), -scale) + 1;
        int kept = Math.max(0, Math.min(type.scale(), scale));
        return new DecimalType(Math.min(wholeDigits + kept, DecimalType.MAX_PRECISION), kept);
    }

    public static Decimal ofDecimal(Decimal number, int scale, RoundingMode mode, DecimalType type) {
        if (!shorten(number, scale, mode).roundTo(type)) {
            throw DataException.about(
                    "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION",
                    "The rounded value {} has more than 38 digits. Round a DOUBLE instead.",
                    number);
        }
        return number;
    }

    private static Decimal shorten(Decimal number, int scale, RoundingMode mode) {
        return scale < number.scale() ? number.rescale(scale, mode) : number;
    }

    public static long ofInteger(Decimal number, int scale, RoundingMode mode, DataType type) {
        long smallest = IntegerMath.smallest(type);
        if (!shorten(number, scale, mode).rescale(0, mode).fitsLong()
                || number.low() < smallest
                || number.low() > ~smallest) {
            throw DataException.about(
                    "ARITHMETIC_OVERFLOW",
                    "The rounded value {} is too large for " + type.sql() + ". Cast to a wider type.",
                    number);
        }
        return number.low();
    }

    /** Only for the modes that round to the nearest. */
    public static double ofDouble(
            double number,
            int scale,
            RoundingMode mode,
            SliceBuilder text,
            NumberParser parser,
            @Scratch Decimal digits) {
        if (scale >= 0 && scale <= Layout.MAX_LONG_DIGITS) {
            double power = (double) Decimal.powerOfTen(scale);
            double scaled = number * power;
            double nearest = Math.rint(scaled);
            if (Math.abs(scaled) < LARGEST_SCALED && Math.abs(scaled - nearest) < NEAR_A_TIE) {
                return Ordering.normalize(nearest / power);
            }
        }
        if (!Double.isFinite(number)) {
            return number;
        }
        parser.parseDigits(NumberText.append(text, number).slice(), digits);
        shorten(digits, scale, mode);
        NumberText.append(NumberText.append(text.clear(), digits.low()).appendByte('E'), -digits.scale());
        parser.parseDouble(text.slice());
        return parser.doubleValue();
    }

    public static long toWhole(double number, RoundingMode mode) {
        double whole = mode == RoundingMode.CEILING ? Math.ceil(number) : Math.floor(number);
        if (whole < -0x1p63 || whole >= 0x1p63) {
            throw DataException.about(
                    "ARITHMETIC_OVERFLOW",
                    "{} is too large for a BIGINT. Give a scale of 0 to have a decimal.",
                    number);
        }
        return (long) whole;
    }
}
