package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An aggregate function applied to coerced arguments, on the rows that pass its filter. */
public record AggregateCall(
        String name,
        List<Expression> arguments,
        boolean distinct,
        boolean ignoreNulls,
        @Nullable Expression filter,
        DataType type,
        boolean nullable) {

    public AggregateCall {
        arguments = List.copyOf(arguments);
    }

    /** This call with each argument and the filter rewritten. */
    public AggregateCall map(UnaryOperator<Expression> rewrite) {
        return new AggregateCall(
                name,
                arguments.stream().map(rewrite).toList(),
                distinct,
                ignoreNulls,
                filter == null ? null : rewrite.apply(filter),
                type,
                nullable);
    }

    public String sql() {
        return name
                + arguments.stream()
                        .map(Expression::sql)
                        .collect(Collectors.joining(", ", distinct ? "(DISTINCT " : "(", ")"))
                + (filter == null ? "" : " FILTER (WHERE " + filter.sql() + ")");
    }
}
