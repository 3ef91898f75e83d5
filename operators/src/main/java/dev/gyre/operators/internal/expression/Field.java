package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.List;

/** One field of a struct. */
public record Field(Expression struct, int index) implements Expression {
    public String name() {
        return field().name();
    }

    private StructField field() {
        return ((StructType) struct.type()).field(index);
    }

    @Override
    public DataType type() {
        return field().dataType();
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public List<Expression> children() {
        return List.of(struct);
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Field(children.get(0), index);
    }

    @Override
    public String sql() {
        return struct.sql() + "." + name();
    }
}
