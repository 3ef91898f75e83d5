package dev.gyre.operators.internal.expression;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.List;
import java.util.stream.IntStream;

/** A struct with a field for each child. */
public record Struct(List<Expression> children, StructType type) implements Expression {
    public Struct {
        children = List.copyOf(children);
    }

    public static Struct of(List<String> names, List<Expression> values) {
        return new Struct(
                values,
                new StructType(IntStream.range(0, names.size())
                        .mapToObj(
                                i -> new StructField(names.get(i), values.get(i).type()))
                        .toList()));
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Struct(children, type);
    }

    @Override
    public String sql() {
        return Call.sql("struct", children);
    }
}
