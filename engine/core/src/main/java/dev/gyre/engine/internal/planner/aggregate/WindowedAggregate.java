package dev.gyre.engine.internal.planner.aggregate;

import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that reads a time window only as one of its keys, so that one operator can do the work of both.
 *
 * @param aggregate the aggregate, directly over the window
 */
record WindowedAggregate(Aggregate aggregate, TimeWindow window, int windowKey) {
    static @Nullable WindowedAggregate of(Aggregate plan) {
        Aggregate aggregate = plan;
        while (aggregate.input() instanceof Project project
                && project.expressions().stream().allMatch(ColumnRef.class::isInstance)) {
            aggregate = through(aggregate, project);
        }
        if (aggregate.input() instanceof Project project
                && project.expressions().stream().allMatch(Expressions::isDeterministic)) {
            aggregate = through(aggregate, project);
        }
        if (!(aggregate.input() instanceof TimeWindow window)) {
            return null;
        }
        int column = window.input().schema().size();
        List<Expression> readers = Stream.concat(
                        aggregate.keys().stream(),
                        aggregate.calls().stream().flatMap(call -> call.expressions().stream()))
                .filter(value -> Expressions.columns(value).get(column))
                .toList();
        int key = readers.size() == 1 && readers.get(0) instanceof ColumnRef
                ? aggregate.keys().indexOf(readers.get(0))
                : -1;
        return key < 0 ? null : new WindowedAggregate(aggregate, window, key);
    }

    private static Aggregate through(Aggregate aggregate, Project project) {
        UnaryOperator<Expression> inline = value ->
                Expressions.mapColumns(value, column -> project.expressions().get(column.index()));
        return new Aggregate(
                project.input(),
                aggregate.keys().stream().map(inline).toList(),
                aggregate.calls().stream().map(call -> call.map(inline)).toList());
    }
}
