package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.AggregateFunctions;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves the calls of aggregate functions. */
record AggregateCalls(TermResolver terms) {
    static boolean isAggregate(String name, FunctionRegistry functions) {
        return AggregateFunctions.isAggregate(name, functions);
    }

    static void refuseModifiers(Term.Call call, FunctionRegistry functions) {
        if (!call.modifiers().equals(Term.Modifiers.NONE) && functions.contains(call.name())) {
            throw new GyreException(
                    "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                    "%s is not an aggregate, so it takes no DISTINCT, FILTER, WITHIN GROUP or IGNORE NULLS."
                            .formatted(call.name()));
        }
    }

    /** The column that stands for an aggregate over the row's group. */
    Expression defer(Term.Call term) {
        AggregateCall call = resolve(term);
        Deferrals deferrals = terms.deferrals();
        for (Expression input : call.expressions()) {
            String condition = deferrals.needs(input, Deferred.Windowed.class)
                    ? "WINDOW_FUNCTION_INSIDE_AGGREGATE"
                    : input.equals(call.filter())
                            ? "INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE"
                            : "NESTED_AGGREGATE_FUNCTION";
            deferrals.refuseAggregates(input, condition, "An aggregate", "Compute the inner one in a subquery.");
        }
        return deferrals.share(
                call.map(Equivalence::anonymous),
                new Deferred.Aggregated(call),
                call.sql(),
                call.type(),
                call.nullable());
    }

    AggregateCall resolve(Term.Call term) {
        Term.Modifiers modifiers = term.modifiers();
        boolean countsRows = term.name().equals("count")
                && !modifiers.distinct()
                && term.arguments().size() == 1
                && term.arguments().get(0) instanceof Term.Star;
        if (countsRows && !((Term.Star) term.arguments().get(0)).target().isEmpty()) {
            throw new GyreException(
                    "INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
                    "count(table.*) has no clear meaning. Write count(*) for all rows, or count one column.");
        }
        return AggregateFunctions.resolve(
                terms.environment().functions(),
                term.name(),
                countsRows ? List.of(Literal.of(1)) : terms.resolveAll(term.arguments()),
                modifiers.distinct(),
                modifiers.ignoreNulls(),
                filter(modifiers),
                modifiers.withinGroup().stream().map(terms::sortKey).toList());
    }

    @Nullable
    Expression filter(Term.Modifiers modifiers) {
        return modifiers.filter() == null
                ? null
                : terms.condition(modifiers.filter(), "INVALID_AGGREGATE_FILTER.NOT_BOOLEAN");
    }

    /** {@code grouping} or {@code grouping_id}. */
    Expression groupingBits(Term.Call term) {
        boolean single = term.name().equals("grouping");
        List<Expression> keys = terms.resolveAll(term.arguments());
        if (single) {
            Arity.require(term.name(), keys.size(), 1, 1);
        }
        return terms.deferrals()
                .share(
                        List.of(
                                term.name(),
                                keys.stream().map(Equivalence::text).toList()),
                        new Deferred.GroupingBits(keys),
                        Call.sql(term.name(), keys),
                        single ? DataType.TINYINT : DataType.BIGINT,
                        false);
    }
}
