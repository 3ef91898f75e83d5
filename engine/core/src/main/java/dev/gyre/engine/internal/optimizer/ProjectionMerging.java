package dev.gyre.engine.internal.optimizer;

import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.engine.internal.plan.Take;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Lambda;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Makes one projection of two where that computes nothing twice, and removes those that change nothing. */
final class ProjectionMerging {
    /** Long chains stay several steps, so that no expression grows deeper than it was written or than this. */
    private static final int GREATEST_HEIGHT = 48;

    private ProjectionMerging() {}

    static Plan apply(Plan plan) {
        Plan step = Optimizer.mapInputs(plan, ProjectionMerging::apply);
        if (step instanceof Take take
                && take.input() instanceof Project project
                && project.input() instanceof Sort sort) {
            // Next to its limit, a sort need keep only the first rows.
            return project.withInputs(List.of(take.withInputs(List.of(sort))));
        }
        return step instanceof Project project ? merge(project) : step;
    }

    private static Plan merge(Project outer) {
        Project project = outer;
        if (outer.input() instanceof Project inner && canInline(inner.expressions(), outer.expressions())) {
            List<Expression> merged = outer.expressions().stream()
                    .map(expression -> Expressions.mapColumns(
                            expression, column -> inner.expressions().get(column.index())))
                    .toList();
            boolean onlyPicks = outer.expressions().stream().allMatch(ColumnRef.class::isInstance);
            if (onlyPicks
                    || inner.expressions().stream().allMatch(Optimizer::isCheap)
                    || merged.stream().allMatch(ProjectionMerging::isShallow)) {
                project = new Project(inner.input(), merged, outer.names());
            }
        }
        return changesNothing(project) ? project.input() : project;
    }

    private static boolean canInline(List<Expression> inner, List<Expression> outer) {
        int[] uses = new int[inner.size()];
        outer.forEach(expression -> count(expression, 1, uses));
        BitSet computedWith = new BitSet();
        outer.stream()
                .filter(expression -> !(expression instanceof ColumnRef))
                .forEach(expression -> computedWith.or(Expressions.columns(expression)));
        return IntStream.range(0, uses.length).allMatch(i -> {
            Expression value = inner.get(i);
            // Inside a CASE, rand() would be drawn for some rows only.
            return Optimizer.isCheap(value)
                    || (uses[i] <= 1 && (!computedWith.get(i) || Expressions.isDeterministic(value)));
        });
    }

    private static void count(Expression expression, int times, int[] uses) {
        if (expression instanceof ColumnRef column) {
            uses[column.index()] += times;
        }
        for (Expression child : expression.children()) {
            count(child, expression instanceof Lambda ? 2 : times, uses);
        }
    }

    static boolean isShallow(Expression expression) {
        return height(expression) <= GREATEST_HEIGHT;
    }

    private static int height(Expression expression) {
        int tallest = 0;
        for (Expression child : expression.children()) {
            tallest = Math.max(tallest, height(child));
        }
        return tallest + 1;
    }

    private static boolean changesNothing(Project project) {
        List<Expression> expressions = project.expressions();
        return IntStream.range(0, expressions.size())
                        .allMatch(i -> expressions.get(i) instanceof ColumnRef column && column.index() == i)
                && project.names().equals(project.input().schema().fieldNames());
    }
}
