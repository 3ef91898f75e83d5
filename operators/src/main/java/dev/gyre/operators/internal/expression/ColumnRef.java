package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.List;

/** A column of the input row. The name is only for showing. */
public record ColumnRef(int index, String name, DataType type, boolean nullable) implements Expression {
    public static ColumnRef of(StructType schema, int index) {
        StructField field = schema.field(index);
        return new ColumnRef(index, field.name(), field.dataType(), field.nullable());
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
        return name;
    }
}
