package dev.gyre.operators.internal.function.user;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.row.Value;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Runs users' code, by the convention of {@link Scalar}. What it throws becomes a failure of the row. */
public final class UserCalls {
    private UserCalls() {}

    public static double ofDouble(double value, DoubleUnaryOperator code) {
        try {
            return code.applyAsDouble(value);
        } catch (RuntimeException e) {
            throw failed(e, value);
        }
    }

    public static double ofDoubles(double first, double second, DoubleBinaryOperator code) {
        try {
            return code.applyAsDouble(first, second);
        } catch (RuntimeException e) {
            throw failed(e, first, second);
        }
    }

    public static boolean testDouble(double value, DoublePredicate code) {
        try {
            return code.test(value);
        } catch (RuntimeException e) {
            throw failed(e, value);
        }
    }

    public static long ofLong(long value, LongUnaryOperator code) {
        try {
            return code.applyAsLong(value);
        } catch (RuntimeException e) {
            throw failed(e, value);
        }
    }

    public static long ofLongs(long first, long second, LongBinaryOperator code) {
        try {
            return code.applyAsLong(first, second);
        } catch (RuntimeException e) {
            throw failed(e, first, second);
        }
    }

    public static boolean testLong(long value, LongPredicate code) {
        try {
            return code.test(value);
        } catch (RuntimeException e) {
            throw failed(e, value);
        }
    }

    public static double rowToDouble(@OrNull Value[] arguments, ArgumentRow row, ToDoubleFunction<Row> code) {
        try {
            return code.applyAsDouble(row.of(arguments));
        } catch (RuntimeException e) {
            throw failed(e, (Object[]) arguments);
        } finally {
            row.expire();
        }
    }

    public static long rowToLong(@OrNull Value[] arguments, ArgumentRow row, ToLongFunction<Row> code) {
        try {
            return code.applyAsLong(row.of(arguments));
        } catch (RuntimeException e) {
            throw failed(e, (Object[]) arguments);
        } finally {
            row.expire();
        }
    }

    public static boolean testRow(@OrNull Value[] arguments, ArgumentRow row, Predicate<Row> code) {
        try {
            return code.test(row.of(arguments));
        } catch (RuntimeException e) {
            throw failed(e, (Object[]) arguments);
        } finally {
            row.expire();
        }
    }

    public static Value rowToObject(
            @OrNull Value[] arguments, ArgumentRow row, Function<Row, ?> code, @Scratch Value result) {
        try {
            return result.setObject(code.apply(row.of(arguments)));
        } catch (RuntimeException e) {
            throw failed(e, (Object[]) arguments);
        } finally {
            row.expire();
        }
    }

    public static Value boxed(@OrNull Value[] arguments, BoxedCode code, @Scratch Value result) {
        @Nullable Object[] objects = new Object[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            objects[i] = arguments[i].getObject();
        }
        try {
            return result.setObject(code.call(objects));
        } catch (InterruptedException e) {
            // The query is being stopped. The row is not at fault, so onError must not drop it.
            Thread.currentThread().interrupt();
            throw new GyreException("INTERRUPTED", "A user function was interrupted.", e);
        } catch (Exception e) {
            throw failed(e, objects);
        }
    }

    private static DataException failed(Exception cause, @Nullable Object... arguments) {
        String cure = cause instanceof ClassCastException
                ? " Cast each argument to the type that its parameter declares."
                : "";
        String template = "A user function failed on (%s) with <{}>.%s"
                .formatted(String.join(", ", Collections.nCopies(arguments.length, "{}")), cure);
        @Nullable Object[] values = Arrays.copyOf(arguments, arguments.length + 1, Object[].class);
        values[arguments.length] = cause;
        return DataException.about("FAILED_EXECUTE_UDF", template, values).causedBy(cause);
    }
}
