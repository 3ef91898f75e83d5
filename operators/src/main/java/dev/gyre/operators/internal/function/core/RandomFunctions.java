package dev.gyre.operators.internal.function.core;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Functions of chance. A replay gives each row the same values again; see {@link Draws}. */
public final class RandomFunctions {
    private static final int HEX_DIGITS_PER_LONG = 16;

    private RandomFunctions() {}

    /** Only checks the seed, and leaves the call to the overloads. */
    @Rule(
            name = "rand",
            aliases = {"random", "randn"})
    public static @Nullable Expression requireConstantSeed(Invocation call) {
        if (call.size() == 1 && !Expressions.isConstant(call.argument(0))) {
            throw new GyreException(
                    "SEED_EXPRESSION_IS_UNFOLDABLE", "The seed of %s must be a constant.".formatted(call.sql()));
        }
        return null;
    }

    @Scalar(
            name = "rand",
            aliases = "random",
            deterministic = false,
            canFail = false,
            doc =
                    "A uniformly random number from 0 up to 1. A seed makes runs repeatable, but with other numbers than Spark's.")
    public static double rand(Draws draws) {
        return draws.nextDouble();
    }

    @Scalar(name = "rand", aliases = "random", deterministic = false, canFail = false)
    public static double seededRand(@Exact @OrNull @Sql("BIGINT") Value seed, Draws draws) {
        return rand(seeded(draws, seed));
    }

    /** By the method of Box and Muller. */
    @Scalar(
            name = "randn",
            deterministic = false,
            canFail = false,
            doc = "A random number from the standard normal distribution.")
    public static double randn(Draws draws) {
        return StrictMath.sqrt(-2 * StrictMath.log(1 - draws.nextDouble()))
                * StrictMath.cos(2 * StrictMath.PI * draws.nextDouble());
    }

    @Scalar(name = "randn", deterministic = false, canFail = false)
    public static double seededRandn(@Exact @OrNull @Sql("BIGINT") Value seed, Draws draws) {
        return randn(seeded(draws, seed));
    }

    @Scalar(
            name = "uuid",
            deterministic = false,
            canFail = false,
            doc = "A random UUID of version 4. It can be predicted, so it is no secret.")
    public static Slice uuid(Draws draws, SliceBuilder out) {
        long high = (draws.nextLong() & ~0xF000L) | 0x4000L;
        long low = (draws.nextLong() >>> 2) | Long.MIN_VALUE;
        for (int digit = 0; digit < 2 * HEX_DIGITS_PER_LONG; digit++) {
            if (digit >= 8 && digit <= 20 && digit % 4 == 0) {
                out.appendByte('-');
            }
            long half = digit < HEX_DIGITS_PER_LONG ? high : low;
            out.appendByte(Character.forDigit((int) (half >>> (60 - 4 * (digit % HEX_DIGITS_PER_LONG))) & 0xF, 16));
        }
        return out.slice();
    }

    private static Draws seeded(Draws draws, Value seed) {
        return draws.seededBy(seed.isNull() ? 0 : seed.getLong());
    }
}
