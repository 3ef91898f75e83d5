package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Writes aggregate calls over the columns of a schema. */
public record Calls(StructType schema) {
    public static Calls over(String ddl) {
        return new Calls(StructType.fromDDL(ddl));
    }

    public ColumnRef column(String name) {
        return ColumnRef.of(schema, schema.fieldIndex(name));
    }

    /** A call whose arguments are expressions or the names of columns. */
    public AggregateCall of(String function, Object... arguments) {
        return AggregateFunctions.resolve(function, expressions(arguments), false, null, null, List.of());
    }

    public AggregateCall distinct(String function, Object... arguments) {
        return AggregateFunctions.resolve(function, expressions(arguments), true, null, null, List.of());
    }

    public AggregateCall within(String function, String orderBy, Object... arguments) {
        return AggregateFunctions.resolve(
                function,
                expressions(arguments),
                false,
                null,
                null,
                List.of(new SortKey(column(orderBy), false, false)));
    }

    public BinaryRow row(Object... values) {
        return Values.row(schema, Arrays.asList(values));
    }

    private List<Expression> expressions(Object... arguments) {
        return Stream.of(arguments)
                .map(each -> each instanceof String name ? column(name) : (Expression) each)
                .toList();
    }
}
