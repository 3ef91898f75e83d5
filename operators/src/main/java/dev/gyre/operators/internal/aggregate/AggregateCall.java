package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function applied to coerced arguments, on the rows that pass its filter.
 *
 * @param order the terms of {@code WITHIN GROUP (ORDER BY ...)}
 * @param definition what the name stands for, or null for a function that only windows have
 */
public record AggregateCall(
        String name,
        List<Expression> arguments,
        boolean distinct,
        boolean ignoreNulls,
        @Nullable Expression filter,
        DataType type,
        boolean nullable,
        List<SortKey> order,
        @Nullable AggregateFunction definition) {
    public AggregateCall {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    /** A call of a function that only windows have. */
    public AggregateCall(
            String name,
            List<Expression> arguments,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable Expression filter,
            DataType type,
            boolean nullable) {
        this(name, arguments, distinct, ignoreNulls, filter, type, nullable, List.of(), null);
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
                order.stream().map(key -> key.map(rewrite)).toList(),
                definition);
    }

    /** This call without {@code DISTINCT}, on the rows that pass another filter. */
    public AggregateCall onAllOf(Expression otherFilter) {
        return new AggregateCall(name, arguments, false, ignoreNulls, otherFilter, type, nullable, order, definition);
    }

    /** The text for messages and plans, which is also the name of a column that has no alias. */
    public String sql() {
        return (definition == null
                        ? text(name, arguments)
                        : definition.spelling().apply(this))
                + filterText(Expression::sql);
    }

    /**
     * A text that two calls share only if they compute the same, whichever alias they use. State is named by it, so it
     * must not change between releases.
     */
    public String canonical(Function<Expression, String> text) {
        // The first argument's type shows in the result's. That of a rank does not, though the state holds it.
        Function<Expression, String> typed = value -> text.apply(value)
                + (Expressions.isConstant(value) ? "" : " " + value.type().sql());
        return (definition == null ? name : definition.identity())
                + IntStream.range(0, arguments.size())
                        .mapToObj(i -> (i == 0 ? text : typed).apply(arguments.get(i)))
                        .collect(Collectors.joining(", ", distinct ? "(DISTINCT " : "(", ")"))
                + (ignoreNulls ? " IGNORE NULLS" : "")
                + orderText(key ->
                        key.map(value -> new Labeled(typed.apply(value), value)).sql())
                + filterText(text);
    }

    /** A function's name with these arguments, and {@code DISTINCT} if this call has it. */
    String text(String function, List<Expression> shown) {
        return function
                + shown.stream()
                        .map(Expression::sql)
                        .collect(Collectors.joining(", ", distinct ? "(DISTINCT " : "(", ")"));
    }

    String orderText(Function<SortKey, String> text) {
        return order.isEmpty()
                ? ""
                : order.stream().map(text).collect(Collectors.joining(", ", " WITHIN GROUP (ORDER BY ", ")"));
    }

    private String filterText(Function<Expression, String> text) {
        return filter == null ? "" : " FILTER (WHERE " + text.apply(filter) + ")";
    }
}
