package dev.gyre.engine.internal.planner.join;

import dev.gyre.engine.internal.optimizer.ClockConditions;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.planner.Piece;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.operators.internal.join.LookupJoin;
import java.util.List;

/** A join of the rows of {@code input} with a table, which is the result of a batch query. */
public record TableJoin(Plan input, Plan table, LookupJoin.Spec spec, String explain) implements Piece {
    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public List<String> warnings() {
        return Plans.steps(table).stream()
                .flatMap(step -> PlanExpressions.of(step).stream())
                .filter(ClockConditions::readsClock)
                .map(value ->
                        "In a table that is joined to a stream, %s keeps the time at which the table was last read. Move it into the join's condition, or after the join."
                                .formatted(value.sql()))
                .toList();
    }
}
