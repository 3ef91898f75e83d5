package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** A conversion that {@code Coercion} has allowed. */
public record Cast(Expression input, DataType type, Mode mode) implements Expression {
    /** Who asked for the conversion, and what becomes of a value that does not convert. */
    public enum Mode {
        /** Added to make types agree, and left out of the text. */
        IMPLICIT,
        EXPLICIT,
        /** Gives null where the others fail. */
        TRY
    }

    /** Whether every value of the input's type has a counterpart in the target type. */
    public boolean isTotal() {
        return Types.alwaysConverts(input.type(), type);
    }

    @Override
    public boolean nullable() {
        // NaN and the infinities become null decimals and timestamps without an error.
        return input.nullable() || (!isTotal() && (mode == Mode.TRY || Types.isFloatingPoint(input.type())));
    }

    @Override
    public List<Expression> children() {
        return List.of(input);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Cast(children.get(0), type, mode);
    }

    @Override
    public String sql() {
        return mode == Mode.IMPLICIT ? input.sql() : fullSql();
    }

    /** The text, even of an implicit cast. */
    public String fullSql() {
        return (mode == Mode.TRY ? "TRY_CAST(" : "CAST(") + input.sql() + " AS " + type.sql() + ")";
    }
}
