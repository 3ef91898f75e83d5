package dev.gyre.engine.internal.optimizer;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.planner.EventTimes;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;

/**
 * Spells out which rows of a stream a join or a generator is sure to drop: those with a null where the condition needs a
 * value, and those with nothing to explode. Spark does so too, and once {@link FilterPushDown} has moved these filters
 * before the watermark, the same rows move it in both.
 */
record ImpliedFilters(Settings settings) {
    Plan apply(Plan original) {
        Plan plan = Optimizer.mapInputs(original, this::apply);
        if (plan instanceof Join join) {
            BitSet needed = new BitSet();
            Expressions.conjuncts(join.condition()).forEach(term -> findNeeded(term, needed));
            int width = join.left().schema().size();
            boolean dropsLeft =
                    EnumSet.of(Join.Kind.INNER, Join.Kind.SEMI, Join.Kind.RIGHT).contains(join.kind());
            boolean dropsRight = join.kind() != Join.Kind.RIGHT && join.kind() != Join.Kind.FULL;
            return join.withInputs(List.of(
                    dropsLeft ? withoutNulls(join.left(), needed.get(0, width)) : join.left(),
                    dropsRight
                            ? withoutNulls(join.right(), needed.get(width, Math.max(width, needed.length())))
                            : join.right()));
        }
        if (plan instanceof Generate generate
                && !generate.outer()
                && generate.collection() instanceof ColumnRef
                && FilterPushDown.reachesWatermark(generate.input())) {
            Expression size = new FunctionRegistry(settings).resolve("size", generate.collection());
            return generate.withInputs(List.of(
                    new Filter(generate.input(), new Comparison(Comparison.Kind.GREATER, size, Literal.of(0)))));
        }
        return plan;
    }

    /** Finds the columns in which a null makes the whole expression null. */
    private static void findNeeded(Expression value, BitSet needed) {
        if (value instanceof ColumnRef column) {
            needed.set(column.index());
        } else if (value instanceof Cast
                || value instanceof Field
                || value instanceof Not
                || (value instanceof Comparison comparison && comparison.kind() != Comparison.Kind.NULL_SAFE_EQUAL)
                || (value instanceof Call call && Call.isOperator(call.name()))) {
            value.children().forEach(child -> findNeeded(child, needed));
        }
    }

    /** Leaves the event time alone: a null there moves no watermark anyway. */
    private static Plan withoutNulls(Plan input, BitSet columns) {
        if (!input.streaming() || !FilterPushDown.reachesWatermark(input)) {
            return input;
        }
        new EventTimes().of(input).forEach(time -> columns.clear(time.column()));
        StructType schema = input.schema();
        return PlanExpressions.filter(
                input,
                columns.stream()
                        .mapToObj(column -> ColumnRef.of(schema, column))
                        .filter(ColumnRef::nullable)
                        .<Expression>map(column -> new Not(new IsNull(column)))
                        .toList());
    }
}
