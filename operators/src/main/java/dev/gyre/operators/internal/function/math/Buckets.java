package dev.gyre.operators.internal.function.math;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import java.util.List;

/** Functions that place a number among others. */
public final class Buckets {
    private Buckets() {}

    @Scalar(
            name = "sign",
            aliases = "signum",
            canFail = false,
            doc = "-1, 0 or 1, as the number or interval is negative, zero or positive.")
    public static double sign(double number) {
        return Math.signum(number);
    }

    @Scalar(name = "sign", aliases = "signum", canFail = false)
    public static double signOfLength(@Sql(Sql.DAY_TIME) long interval) {
        return Long.signum(interval);
    }

    @Scalar(name = "sign", aliases = "signum", canFail = false)
    public static double signOfMonths(@Sql(Sql.YEAR_MONTH) int interval) {
        return Integer.signum(interval);
    }

    @Scalar(name = "rint", canFail = false, doc = "The nearest whole number, or the even one of two.")
    public static double rint(double number) {
        return Math.rint(number);
    }

    @Scalar(
            name = "width_bucket",
            canFail = false,
            doc =
                    "Which of so many equal buckets from `min` to `max` holds the value, counting from 1; 0 before them, and one "
                            + "more after them.")
    public static long widthBucket(double value, double min, double max, long buckets, NullResult result) {
        if (buckets <= 0
                || buckets == Long.MAX_VALUE
                || Double.isNaN(value)
                || min == max
                || !Double.isFinite(min)
                || !Double.isFinite(max)) {
            return result.none();
        }
        if (min < max ? value < min : value > min) {
            return 0;
        }
        if (min < max ? value >= max : value <= max) {
            return buckets + 1;
        }
        return (long) ((double) buckets * (value - min) / (max - min)) + 1;
    }

    @Scalar(name = "width_bucket", canFail = false)
    public static long widthBucketOfLength(
            @Sql(Sql.DAY_TIME) long value,
            @Sql(Sql.DAY_TIME) long min,
            @Sql(Sql.DAY_TIME) long max,
            long buckets,
            NullResult result) {
        return widthBucket((double) value, (double) min, (double) max, buckets, result);
    }

    @Scalar(name = "width_bucket", canFail = false)
    public static long widthBucketOfMonths(
            @Sql(Sql.YEAR_MONTH) int value,
            @Sql(Sql.YEAR_MONTH) int min,
            @Sql(Sql.YEAR_MONTH) int max,
            long buckets,
            NullResult result) {
        return widthBucket(value, min, max, buckets, result);
    }

    @Rule(
            name = "uniform",
            arguments = "min, max[, seed]",
            doc = "A random number from `min` up to `max`, which are constants. It is whole if both are.")
    public static Expression uniform(Invocation call) {
        call.requireCount(2, 3);
        call.requireConstant(0);
        call.requireConstant(1);
        // As in Spark, it is the type of the bound that is later among integers, decimals, FLOAT and DOUBLE.
        DataType type = generality(call.type(0)) > generality(call.type(1)) ? call.type(0) : call.type(1);
        Expression min = call.coerce(0, DataType.DOUBLE);
        Expression width = call.resolve("-", call.coerce(1, DataType.DOUBLE), min);
        Expression draw = call.resolve("rand", call.arguments().subList(2, call.size()));
        Expression value = call.resolve("+", min, call.resolve("*", width, draw));
        return Types.isNumeric(type) ? Coercion.cast(value, type) : value;
    }

    private static int generality(DataType type) {
        if (type instanceof DecimalType decimal) {
            return Long.SIZE + decimal.precision() - decimal.scale();
        }
        return Types.isFloatingPoint(type)
                ? (type == DataType.FLOAT ? Integer.MAX_VALUE - 1 : Integer.MAX_VALUE)
                : List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT)
                        .indexOf(type);
    }
}
