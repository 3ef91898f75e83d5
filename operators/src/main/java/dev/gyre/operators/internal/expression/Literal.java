package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.Row;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A constant, held as the Java object that {@link Row#get} gives for its type. */
public record Literal(@Nullable Object value, DataType type) implements Expression {
    public static final Literal NULL = new Literal(null, DataType.VOID);
    public static final Literal TRUE = new Literal(true, DataType.BOOLEAN);
    public static final Literal FALSE = new Literal(false, DataType.BOOLEAN);

    public static Literal of(int value) {
        return new Literal(value, DataType.INT);
    }

    public static Literal of(long value) {
        return new Literal(value, DataType.BIGINT);
    }

    public static Literal of(double value) {
        return new Literal(value, DataType.DOUBLE);
    }

    public static Literal of(String value) {
        return new Literal(value, DataType.STRING);
    }

    /** A decimal of just as many digits as the value has. */
    public static Literal of(BigDecimal value) {
        int scale = Math.max(value.scale(), 0);
        long digits = Math.max((long) value.precision() - value.scale() + scale, scale);
        DecimalType type = new DecimalType((int) Math.min(digits, Integer.MAX_VALUE), scale);
        return new Literal(value.setScale(scale), type);
    }

    @Override
    public boolean nullable() {
        return value == null;
    }

    @Override
    public List<Expression> children() {
        return List.of();
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return this;
    }

    @Override
    public String sql() {
        return LiteralText.of(value, type);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Literal that && type.equals(that.type) && Objects.deepEquals(value, that.value);
    }

    @Override
    public int hashCode() {
        return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }
}
