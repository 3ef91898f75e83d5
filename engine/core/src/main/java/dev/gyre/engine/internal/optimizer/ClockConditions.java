package dev.gyre.engine.internal.optimizer;

import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lifts a table's conditions on the clock, such as {@code expires > now()}, into the condition of its join with a
 * stream. The table is only read again when it changes, so left in place they would keep the time of that reading.
 */
public final class ClockConditions {
    private static final Set<String> CLOCKS =
            Set.of("current_timestamp", "now", "localtimestamp", "current_date", "curdate");

    private ClockConditions() {}

    /** A table with further columns after its own, and the conditions over them that it no longer applies. */
    private record Lifted(Plan table, List<Expression> conditions) {}

    public static boolean readsClock(Expression value) {
        return Expressions.contains(value, node -> node instanceof Call call && CLOCKS.contains(call.name()));
    }

    public static Plan apply(Plan original) {
        Plan plan = Optimizer.mapInputs(original, ClockConditions::apply);
        if (!(plan instanceof Join join)
                || join.left().streaming() == join.right().streaming()) {
            return plan;
        }
        boolean onRight = join.left().streaming();
        Lifted lifted = lift(onRight ? join.right() : join.left());
        if (lifted.conditions.isEmpty()) {
            return plan;
        }
        int width = join.left().schema().size();
        int added = onRight ? 0 : lifted.table.schema().size() - width;
        IntUnaryOperator moved = column -> column < width ? column : column + added;
        List<Expression> terms = new ArrayList<>(shift(lifted.conditions, onRight ? width : 0));
        terms.add(Expressions.remap(join.condition(), moved));
        return PlanExpressions.select(
                new Join(
                        onRight ? join.left() : lifted.table,
                        onRight ? lifted.table : join.right(),
                        join.kind(),
                        Expressions.and(terms)),
                IntStream.range(0, join.schema().size()).map(moved).boxed().toList());
    }

    private static Lifted lift(Plan table) {
        if (table instanceof Filter filter) {
            Lifted below = lift(filter.input());
            List<Expression> conditions = new ArrayList<>(below.conditions);
            List<Expression> staying = new ArrayList<>();
            Expressions.conjuncts(filter.condition())
                    .forEach(term -> (readsClock(term) ? conditions : staying).add(term));
            return new Lifted(PlanExpressions.filter(below.table, staying), conditions);
        }
        if (table instanceof Project project) {
            Lifted below = lift(project.input());
            if (!below.conditions.isEmpty()) {
                Project widened = new Project(
                        below.table,
                        Stream.concat(project.expressions().stream(), PlanExpressions.columns(below.table).stream())
                                .toList(),
                        Stream.concat(project.names().stream(), below.table.schema().fieldNames().stream())
                                .toList());
                return new Lifted(
                        widened, shift(below.conditions, project.names().size()));
            }
        }
        return new Lifted(table, List.of());
    }

    private static List<Expression> shift(List<Expression> conditions, int columns) {
        return conditions.stream()
                .map(term -> Expressions.remap(term, column -> column + columns))
                .toList();
    }
}
