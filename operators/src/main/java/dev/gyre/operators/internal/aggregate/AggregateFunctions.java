package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.function.FunctionDoc;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.function.Invocation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds aggregate functions by name, and checks their calls. */
public final class AggregateFunctions {
    private static final List<AggregateFunction> BUILT_IN = Stream.of(
                    SumFunctions.all(),
                    ValueFunctions.all(),
                    StatisticFunctions.all(),
                    CollectFunctions.all(),
                    RankFunctions.all())
            .flatMap(List::stream)
            .toList();
    private static final Map<String, AggregateFunction> BY_NAME = BUILT_IN.stream()
            .flatMap(function -> function.names().stream().map(name -> Map.entry(name, function)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private AggregateFunctions() {}

    /** Whether a name stands for an aggregate in this session, where users' functions hide built-in ones. */
    public static boolean isAggregate(String name, FunctionRegistry registry) {
        return registry.isDefined(name)
                ? registry.definition(name) instanceof UserAggregate
                : BY_NAME.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** The names and aliases of the built-in aggregates, in order. */
    public static List<String> names() {
        return BY_NAME.keySet().stream().sorted().toList();
    }

    public static List<FunctionDoc> reference() {
        return BUILT_IN.stream()
                .map(function -> new FunctionDoc(
                        "Aggregates",
                        function.names().get(0),
                        function.names().subList(1, function.names().size()),
                        function.parameters(),
                        "",
                        function.doc()))
                .toList();
    }

    /** Resolves a call of a built-in aggregate with the default settings. */
    public static AggregateCall resolve(
            String name,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Boolean ignoreNulls,
            @Nullable Expression filter,
            List<SortKey> withinGroup) {
        return resolve(
                new FunctionRegistry(Settings.DEFAULT), name, arguments, distinct, ignoreNulls, filter, withinGroup);
    }

    /**
     * Checks a call and coerces its arguments. {@code count(*)} is {@code count(1)}.
     *
     * @param ignoreNulls true for {@code IGNORE NULLS}, false for {@code RESPECT NULLS}, null for neither
     * @param withinGroup the terms of {@code WITHIN GROUP (ORDER BY ...)}
     */
    public static AggregateCall resolve(
            FunctionRegistry registry,
            String name,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Boolean ignoreNulls,
            @Nullable Expression filter,
            List<SortKey> withinGroup) {
        Invocation call = registry.invocation(name, arguments);
        AggregateFunction function =
                registry.definition(name) instanceof UserAggregate user ? user.function() : BY_NAME.get(call.name());
        if (function == null) {
            throw registry.unknown(name, names());
        }
        if (Boolean.TRUE.equals(ignoreNulls) && !function.traits().contains(Trait.NULL_TREATMENT)) {
            throw unsupported(call, "IGNORE NULLS");
        }
        if (!withinGroup.isEmpty() && !function.traits().contains(Trait.WITHIN_GROUP)) {
            throw unsupported(call, "WITHIN GROUP");
        }
        withinGroup.forEach(key -> call.requireOrderable(key.expression().type()));
        Typed typed = function.typing().apply(new AggregateRequest(call, distinct, ignoreNulls, withinGroup));
        return new AggregateCall(
                call.name(),
                typed.arguments(),
                distinct,
                typed.ignoreNulls(),
                filter == null ? null : checked(filter),
                typed.type(),
                typed.nullable(),
                typed.order(),
                function);
    }

    private static Expression checked(Expression filter) {
        if (filter.type() != DataType.BOOLEAN) {
            throw new GyreException(
                    "INVALID_AGGREGATE_FILTER.NOT_BOOLEAN",
                    "The FILTER %s is %s, not BOOLEAN. Compare it with a value."
                            .formatted(filter.sql(), filter.type().sql()));
        }
        return filter;
    }

    private static GyreException unsupported(Invocation call, String syntax) {
        return new GyreException(
                "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                "%s does not take %s. Leave it out.".formatted(call.name(), syntax));
    }
}
