package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate as written.
 *
 * @param ignoreNulls true for {@code IGNORE NULLS}, false for {@code RESPECT NULLS}, null for neither
 */
public record AggregateRequest(
        Invocation call, boolean distinct, @Nullable Boolean ignoreNulls, List<SortKey> order) {
    /** The only argument. */
    Expression only() {
        call.requireCount(1);
        return call.argument(0);
    }

    /** An argument as a number: itself if it is one, and else a double. */
    Expression number(int index) {
        DataType type = call.type(index);
        if (Types.isNumeric(type)) {
            return call.argument(index);
        }
        if (type != DataType.STRING && type != DataType.VOID) {
            throw call.wrongType(index, "a number");
        }
        return call.coerce(index, DataType.DOUBLE);
    }

    Expression asDouble(int index) {
        return Coercion.implicitCast(number(index), DataType.DOUBLE);
    }

    /** An argument as an integer: itself if it is one, and else an {@code INT}. */
    Expression integer(int index) {
        DataType type = call.type(index);
        if (Types.isIntegral(type)) {
            return call.argument(index);
        }
        if (type != DataType.VOID) {
            throw call.wrongType(index, "an integer");
        }
        return call.coerce(index, DataType.INT);
    }

    /** The value of an argument that must be a constant of this type, and not null. */
    Object constant(int index, DataType type) {
        Object value = call.constant(index, type).value();
        if (value == null) {
            throw call.mismatch("UNEXPECTED_NULL", "argument %d must not be null.".formatted(index + 1));
        }
        return value;
    }

    /** An argument that must be a constant whole number from 1 to {@code most}. */
    Expression positiveConstant(int index, long most) {
        Expression argument = integer(index);
        long value = (Long) constant(index, DataType.BIGINT);
        if (value < 1 || value > most) {
            throw call.mismatch(
                    "VALUE_OUT_OF_RANGE",
                    "argument %d must be from 1 to %d, not %d.".formatted(index + 1, most, value));
        }
        return argument;
    }

    /** The value of an argument that must be written as true or false. */
    boolean flag(int index) {
        if (!Expressions.isConstant(call.argument(index))) {
            throw new GyreException(
                    "NON_FOLDABLE_ARGUMENT",
                    "Argument %d of %s must be true or false.".formatted(index + 1, call.sql()));
        }
        if (call.type(index) != DataType.BOOLEAN) {
            throw call.wrongType(index, "true or false");
        }
        return (Boolean) constant(index, DataType.BOOLEAN);
    }

    /** The single term of {@code WITHIN GROUP}, for a function that takes its values from there. */
    SortKey onlyOrder() {
        if (order.isEmpty()) {
            throw badOrder("WITHIN_GROUP_MISSING", "it needs WITHIN GROUP (ORDER BY value).");
        }
        if (order.size() > 1) {
            throw badOrder("WRONG_NUM_ORDERINGS", "it takes one term in WITHIN GROUP, not %d.".formatted(order.size()));
        }
        if (distinct) {
            throw badOrder("DISTINCT_UNSUPPORTED", "it cannot have both DISTINCT and WITHIN GROUP.");
        }
        return order.get(0);
    }

    GyreException badOrder(String kind, String reason) {
        return new GyreException(
                "INVALID_WITHIN_GROUP_EXPRESSION." + kind, "Cannot resolve %s: %s".formatted(call.sql(), reason));
    }
}
