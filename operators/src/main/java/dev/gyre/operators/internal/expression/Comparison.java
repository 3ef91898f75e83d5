package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** Compares two values of one type. NaN equals itself and is above every other number, and -0.0 equals 0.0. */
public record Comparison(Kind kind, Expression left, Expression right) implements Expression {
    /** The relation that must hold. Inequality is the {@link Not} of equality. */
    public enum Kind {
        EQUAL("="),
        /** Never null: two nulls are equal. */
        NULL_SAFE_EQUAL("<=>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">=");

        private final String symbol;

        Kind(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }

        /** The relation with its sides swapped. */
        public Kind flip() {
            return switch (this) {
                case EQUAL, NULL_SAFE_EQUAL -> this;
                case LESS -> GREATER;
                case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
                case GREATER -> LESS;
                case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            };
        }
    }

    public Comparison flip() {
        return new Comparison(kind.flip(), right, left);
    }

    @Override
    public DataType type() {
        return DataType.BOOLEAN;
    }

    @Override
    public boolean nullable() {
        return kind != Kind.NULL_SAFE_EQUAL && (left.nullable() || right.nullable());
    }

    @Override
    public List<Expression> children() {
        return List.of(left, right);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Comparison(kind, children.get(0), children.get(1));
    }

    @Override
    public String sql() {
        return Call.sql(kind.symbol, children());
    }
}
