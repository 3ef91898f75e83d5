package dev.gyre.operators.internal.stateless;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import java.util.List;

/** Gives each row once for each of several projections, or not at all if one of them fails. */
public final class Expansion implements Operator {
    private final Projection[] projections;
    private final BinaryRow[] results;
    private final RowGuard guard;
    private final Operator next;

    public Expansion(StructType input, List<List<Expression>> projections, OperatorContext context, Operator next) {
        this.projections = projections.stream()
                .map(columns -> context.compiler().projection(columns).create(context.rows()))
                .toArray(Projection[]::new);
        this.results = new BinaryRow[projections.size()];
        this.guard = context.guard(input);
        this.next = next;
    }

    @Override
    public void onRow(BinaryRow row) {
        try {
            for (int i = 0; i < projections.length; i++) {
                results[i] = projections[i].apply(row);
            }
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        for (BinaryRow result : results) {
            next.onRow(result);
        }
    }
}
