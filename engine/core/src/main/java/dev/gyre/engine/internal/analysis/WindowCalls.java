package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.engine.internal.sql.WindowSpecification;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.over.Frame;
import dev.gyre.operators.internal.over.WindowCall;
import dev.gyre.operators.internal.over.WindowFunction;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Resolves calls with {@code OVER}, given the named windows of their query. */
record WindowCalls(TermResolver terms, Map<String, WindowSpecification> windows) {
    Expression resolve(Term.Windowed term) {
        WindowSpecification window = withBases(term.window());
        List<Expression> partitionBy = terms.resolveAll(window.partitionBy());
        List<SortKey> orderBy = window.orderBy().stream().map(terms::sortKey).toList();
        WindowSpecification.Extent extent = window.extent();
        Frame frame = extent == null ? null : new Frame(extent.kind(), bound(extent.start()), bound(extent.end()));
        WindowCall call = WindowCall.of(function(term.function()), orderBy, frame);
        Deferred.Windowed value = new Deferred.Windowed(partitionBy, orderBy, call);
        return terms.deferrals()
                .share(
                        List.of(value.window(), call.map(Equivalence::anonymous)),
                        value,
                        sql(value),
                        call.function().type(),
                        call.function().nullable());
    }

    /** The name that Spark gives to the column. */
    private static String sql(Deferred.Windowed value) {
        AggregateCall function = value.call().function();
        String call = function.name().endsWith("rank") ? function.sql().toUpperCase(Locale.ROOT) : function.sql();
        StringJoiner window = new StringJoiner(" ", call + " OVER (", ")");
        if (!value.partitionBy().isEmpty()) {
            window.add(value.partitionBy().stream()
                    .map(Expression::sql)
                    .collect(Collectors.joining(", ", "PARTITION BY ", "")));
        }
        if (!value.orderBy().isEmpty()) {
            window.add(value.orderBy().stream().map(SortKey::sql).collect(Collectors.joining(", ", "ORDER BY ", "")));
        }
        if (function.name().matches("lag|lead")
                && function.arguments().get(1) instanceof Literal offset
                && offset.value() instanceof Number rows) {
            long ahead = function.name().equals("lag") ? -rows.longValue() : rows.longValue();
            return window.add("ROWS BETWEEN %d FOLLOWING AND %<d FOLLOWING".formatted(ahead))
                    .toString();
        }
        return window.add(value.call().frame().sql()).toString();
    }

    private AggregateCall function(Term term) {
        if (term instanceof Term.Call call) {
            AggregateCalls aggregates = new AggregateCalls(terms);
            WindowFunction function = WindowFunction.named(call.name());
            FunctionRegistry functions = terms.environment().functions();
            if (function != null) {
                Term.Modifiers modifiers = call.modifiers();
                List<Expression> arguments = terms.resolveAll(call.arguments()).stream()
                        .map(argument -> Expressions.isConstant(argument) ? functions.evaluate(argument) : argument)
                        .toList();
                return function.resolve(
                        arguments,
                        modifiers.distinct(),
                        Boolean.TRUE.equals(modifiers.ignoreNulls()),
                        aggregates.filter(modifiers));
            }
            if (AggregateCalls.isAggregate(call.name(), functions)) {
                return aggregates.resolve(call);
            }
        }
        throw new GyreException(
                "UNSUPPORTED_EXPR_FOR_WINDOW",
                "OVER must follow an aggregate or a window function directly, not %s."
                        .formatted(terms.resolve(term).sql()));
    }

    private WindowSpecification withBases(WindowSpecification written) {
        WindowSpecification window = written;
        for (int followed = 0; window.base() != null; followed++) {
            WindowSpecification base = windows.get(window.base());
            if (base == null || followed > windows.size()) {
                throw new GyreException(
                        "MISSING_WINDOW_SPECIFICATION",
                        "The WINDOW clause does not define %s.%s"
                                .formatted(
                                        window.base(),
                                        base == null
                                                ? Names.suggest(window.base(), windows.keySet())
                                                : " It refers to itself."));
            }
            window = new WindowSpecification(
                    base.base(),
                    window.partitionBy().isEmpty() ? base.partitionBy() : window.partitionBy(),
                    window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
                    window.extent() == null ? base.extent() : window.extent());
        }
        return window;
    }

    private Frame.Bound bound(WindowSpecification.Edge edge) {
        Term distance = edge.distance();
        if (distance == null) {
            return new Frame.Bound(edge.side(), null);
        }
        return new Frame.Bound(
                edge.side(),
                terms.environment()
                        .constant(
                                terms.resolve(distance),
                                "INVALID_SQL_SYNTAX.INVALID_WINDOW_FRAME_BOUND",
                                "The bound of a frame"));
    }
}
