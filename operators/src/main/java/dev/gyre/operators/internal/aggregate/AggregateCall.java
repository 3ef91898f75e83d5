package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function applied to coerced arguments, on the rows that pass its filter.
 *
 * @param order the terms of {@code WITHIN GROUP (ORDER BY ...)}
 */
public record AggregateCall(
        String name,
        List<Expression> arguments,
        boolean distinct,
        boolean ignoreNulls,
        @Nullable Expression filter,
        DataType type,
        boolean nullable,
        List<SortKey> order) {
    public AggregateCall {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    public AggregateCall(
            String name,
            List<Expression> arguments,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable Expression filter,
            DataType type,
            boolean nullable) {
        this(name, arguments, distinct, ignoreNulls, filter, type, nullable, List.of());
    }

    /** All that the call reads of a row: its arguments, its order and its filter. */
    public List<Expression> expressions() {
        return Stream.of(arguments.stream(), order.stream().map(SortKey::expression), Stream.ofNullable(filter))
                .flatMap(part -> part)
                .toList();
    }

    /** This call with each of its {@link #expressions} rewritten. */
    public AggregateCall map(UnaryOperator<Expression> rewrite) {
        return new AggregateCall(
                name,
                arguments.stream().map(rewrite).toList(),
                distinct,
                ignoreNulls,
                filter == null ? null : rewrite.apply(filter),
                type,
                nullable,
                order.stream().map(key -> key.map(rewrite)).toList());
    }

    public String sql() {
        return name
                + arguments.stream()
                        .map(Expression::sql)
                        .collect(Collectors.joining(", ", distinct ? "(DISTINCT " : "(", ")"))
                + (order.isEmpty()
                        ? ""
                        : order.stream()
                                .map(SortKey::sql)
                                .collect(Collectors.joining(", ", " WITHIN GROUP (ORDER BY ", ")")))
                + (filter == null ? "" : " FILTER (WHERE " + filter.sql() + ")");
    }
}
