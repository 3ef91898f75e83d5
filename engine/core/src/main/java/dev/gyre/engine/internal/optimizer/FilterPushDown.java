package dev.gyre.engine.internal.optimizer;

import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.SessionWindow;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.engine.internal.plan.Union;
import dev.gyre.engine.internal.plan.Watermark;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves conditions towards the sources. Three things hold a condition back.
 *
 * <ul>
 *   <li><b>Errors.</b> One that can fail never sees a row that it would not have seen where it was written.
 *   <li><b>State.</b> None passes an operator that remembers a stream's rows by key, so that a changed filter finds the
 *       state of every key.
 *   <li><b>Time.</b> As in Spark, one that does not mention the event time passes the watermark, so that the rows which
 *       it drops do not move it; one that does stays above. This outranks the first rule: a condition on the event time guards no other.
 * </ul>
 */
final class FilterPushDown {
    private static final int MOST_NODES_REPEATED = 1000;

    private FilterPushDown() {}

    static Plan apply(Plan plan) {
        return push(plan, List.of(), false);
    }

    /** Conditions in their order, as those that pass a step and those that stay above it. */
    private record Split(List<Expression> passing, List<Expression> staying) {
        /**
         * Sorts conditions.
         *
         * @param beneath restates a condition over the step's input, or gives null if it cannot pass
         * @param dropsRows whether the step hides some rows of its input from the conditions
         */
        static Split of(
                List<Expression> conditions, boolean dropsRows, Function<Expression, @Nullable Expression> beneath) {
            Split split = new Split(new ArrayList<>(), new ArrayList<>());
            for (Expression condition : conditions) {
                Expression moved = beneath.apply(condition);
                boolean guarded = dropsRows || !split.staying.isEmpty();
                if (moved != null && Expressions.isDeterministic(moved) && !(guarded && Expressions.canFail(moved))) {
                    split.passing.add(moved);
                } else {
                    split.staying.add(condition);
                }
            }
            return split;
        }
    }

    private static Plan push(Plan plan, List<Expression> conditions, boolean feedsState) {
        if (plan instanceof Filter filter) {
            return push(filter.input(), concat(Expressions.conjuncts(filter.condition()), conditions), feedsState);
        }
        if (plan instanceof Join join) {
            return pushIntoJoin(join, conditions, feedsState);
        }
        Split split = conditions.isEmpty() ? new Split(List.of(), List.of()) : split(plan, conditions, feedsState);
        boolean stateful = feedsState || !isStateless(plan);
        return filter(Optimizer.mapInputs(plan, input -> push(input, split.passing, stateful)), split.staying);
    }

    private static Split split(Plan plan, List<Expression> conditions, boolean feedsState) {
        if (plan instanceof Project project) {
            // A computed column is worth computing twice only where that decides which rows move a watermark.
            boolean repeats = feedsState && reachesWatermark(project.input());
            return Split.of(conditions, false, condition -> inlined(condition, project.expressions(), repeats));
        }
        if (plan instanceof Union || plan instanceof Sort) {
            return Split.of(conditions, false, condition -> condition);
        }
        if (plan instanceof Watermark watermark) {
            Map<Boolean, List<Expression>> passes = conditions.stream()
                    .collect(Collectors.partitioningBy(condition -> Expressions.isDeterministic(condition)
                            && !Expressions.columns(condition).get(watermark.column())));
            return new Split(passes.getOrDefault(true, List.of()), passes.getOrDefault(false, List.of()));
        }
        if (plan instanceof Generate || plan instanceof TimeWindow || plan instanceof SessionWindow) {
            int width = plan.inputs().get(0).schema().size();
            return Split.of(conditions, true, condition -> within(condition, column -> column < width));
        }
        if (plan instanceof Aggregate aggregate && !aggregate.keys().isEmpty() && !plan.streaming()) {
            List<Expression> keys = aggregate.keys();
            IntPredicate plainKey = column -> column < keys.size() && isKeptExactly(keys.get(column));
            return Split.of(
                    conditions,
                    false,
                    condition -> within(condition, plainKey) == null ? null : inlined(condition, keys, false));
        }
        return new Split(List.of(), conditions);
    }

    /** Grouping merges sessions, and the two zeros. */
    private static boolean isKeptExactly(Expression key) {
        return !Types.isNested(key.type()) && !Types.isFloatingPoint(key.type());
    }

    private static Plan pushIntoJoin(Join join, List<Expression> conditions, boolean feedsState) {
        Join.Kind kind = join.kind();
        int width = join.left().schema().size();
        Function<Expression, @Nullable Expression> onLeft = condition -> within(condition, column -> column < width);
        Function<Expression, @Nullable Expression> onRight =
                condition -> within(condition, column -> column >= width) == null
                        ? null
                        : Expressions.remap(condition, column -> column - width);
        Function<Expression, @Nullable Expression> nowhere = condition -> null;
        boolean leftIsOptional = kind == Join.Kind.RIGHT || kind == Join.Kind.FULL;
        boolean leftIsKept = kind == Join.Kind.LEFT || kind == Join.Kind.FULL || kind == Join.Kind.ANTI;

        Split whereLeft = Split.of(conditions, true, leftIsOptional ? nowhere : onLeft);
        Split whereRight = Split.of(
                whereLeft.staying, true, kind == Join.Kind.INNER || kind == Join.Kind.RIGHT ? onRight : nowhere);
        Split ownLeft = Split.of(Expressions.conjuncts(join.condition()), true, leftIsKept ? nowhere : onLeft);
        Split ownRight = Split.of(ownLeft.staying, true, leftIsOptional ? nowhere : onRight);
        // A join that was written with a comma has its condition in WHERE, and would be a cross join without it.
        boolean cross = ownRight.staying.isEmpty();
        Split merged = Split.of(
                whereRight.staying,
                false,
                condition -> kind == Join.Kind.INNER
                                && (cross || !Expressions.canFail(condition) || isTimeBound(condition, join))
                        ? condition
                        : null);

        boolean stateful =
                feedsState || (join.left().streaming() && join.right().streaming());
        List<Expression> remaining = concat(ownRight.staying, merged.passing);
        List<Expression> forLeft = concat(ownLeft.passing, whereLeft.passing);
        List<Expression> forRight = concat(ownRight.passing, whereRight.passing);
        ImpliedConditions implied = new ImpliedConditions(remaining);
        List<Expression> alsoLeft = stateful && !leftIsKept && reachesWatermark(join.left())
                ? implied.of(column -> column < width, shifted(forRight, width))
                : List.of();
        List<Expression> alsoRight = stateful && !leftIsOptional && reachesWatermark(join.right())
                ? shifted(implied.of(column -> column >= width, forLeft), -width)
                : List.of();
        Plan left = push(join.left(), concat(forLeft, alsoLeft), stateful);
        Plan right = push(join.right(), concat(forRight, alsoRight), stateful);
        if (kind == Join.Kind.INNER
                && left instanceof Join inner
                && inner.kind() == Join.Kind.INNER
                && inner.condition().equals(Literal.TRUE)) {
            // The same for all but the last of several commas, whose conditions may have stayed because they can fail.
            Split earlier = Split.of(remaining, false, onLeft);
            left = new Join(inner.left(), inner.right(), Join.Kind.INNER, Expressions.and(earlier.passing));
            remaining = earlier.staying;
        }
        return filter(new Join(left, right, kind, Expressions.and(remaining)), merged.staying);
    }

    private static List<Expression> shifted(List<Expression> conditions, int by) {
        return conditions.stream()
                .map(condition -> Expressions.remap(condition, column -> column + by))
                .toList();
    }

    /** A join of streams forgets rows by such a bound, wherever it was written. */
    private static boolean isTimeBound(Expression condition, Join join) {
        return condition instanceof Comparison comparison
                && Types.isTimestamp(comparison.left().type())
                && join.left().streaming()
                && join.right().streaming();
    }

    private static @Nullable Expression within(Expression condition, IntPredicate allowed) {
        return Expressions.columns(condition).stream().allMatch(allowed) ? condition : null;
    }

    private static @Nullable Expression inlined(Expression condition, List<Expression> columns, boolean repeats) {
        boolean cheap =
                Expressions.columns(condition).stream().mapToObj(columns::get).allMatch(Optimizer::isCheap);
        if (!cheap && !repeats) {
            return null;
        }
        Expression inlined = Expressions.mapColumns(condition, column -> columns.get(column.index()));
        return cheap || (Expressions.size(inlined) <= MOST_NODES_REPEATED && ProjectionMerging.isShallow(inlined))
                ? inlined
                : null;
    }

    private static boolean isStateless(Plan plan) {
        return plan instanceof Project
                || plan instanceof Filter
                || plan instanceof Union
                || plan instanceof Generate
                || plan instanceof TimeWindow
                || plan instanceof Watermark;
    }

    static boolean reachesWatermark(Plan plan) {
        return plan instanceof Watermark
                || ((isStateless(plan) || plan instanceof Join)
                        && plan.inputs().stream().anyMatch(FilterPushDown::reachesWatermark));
    }

    /** AND goes on after a null where a filter does not, so a condition that can fail starts a filter of its own. */
    private static Plan filter(Plan input, List<Expression> conditions) {
        Plan plan = input;
        List<Expression> run = new ArrayList<>();
        for (Expression condition : conditions) {
            if (Expressions.canFail(condition) && Expressions.anyNullable(run)) {
                plan = PlanExpressions.filter(plan, run);
                run.clear();
            }
            run.add(condition);
        }
        return PlanExpressions.filter(plan, run);
    }

    private static List<Expression> concat(List<Expression> first, List<Expression> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
