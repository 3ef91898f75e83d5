package dev.gyre.engine.internal.planner.join;

import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.Piece;
import dev.gyre.operators.internal.join.LookupJoin;
import java.util.List;

/** A join of the rows of {@code input} with a table, which is the result of a batch query. */
public record Lookup(Plan input, Plan table, LookupJoin.Spec spec, String explain) implements Piece {
    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }
}
