package dev.gyre.operators.internal.over;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;

/** The calls of one {@code OVER} step, which share a partitioning and an order. It puts a column for each after the input's. */
public record OverSpec(StructType input, List<Expression> partitionBy, List<SortKey> orderBy, List<WindowCall> calls) {
    public OverSpec {
        partitionBy = List.copyOf(partitionBy);
        orderBy = List.copyOf(orderBy);
        calls = List.copyOf(calls);
    }
}
