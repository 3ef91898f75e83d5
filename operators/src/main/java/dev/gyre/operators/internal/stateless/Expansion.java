package dev.gyre.operators.internal.stateless;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.IntStream;

/** Gives each row once for each of several projections, or not at all if one of them fails. */
public final class Expansion implements Operator {
    private static final Template<Operator> PROJECTION =
            new Template<>(MethodHandles.lookup(), Operator.class, KeptProjection.class);

    private final Operator projections;
    private final BinaryRow[] results;
    private final RowGuard guard;
    private final Operator next;

    public Expansion(StructType input, List<List<Expression>> projections, OperatorContext context, Operator next) {
        this.results = projections.stream()
                .map(columns -> new BinaryRow(columns.size()))
                .toArray(BinaryRow[]::new);
        this.projections = FanOuts.of(
                IntStream.range(0, results.length)
                        .mapToObj(i -> context.own(
                                PROJECTION,
                                context.compiler()
                                        .projection(projections.get(i))
                                        .create(context.rows()),
                                results[i]))
                        .toList(),
                context);

        this.guard = context.guard(input);
        this.next = next;
    }

    @Override
    public void onRow(BinaryRow row) {
        try {
            projections.onRow(row);
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        for (BinaryRow result : results) {
            next.onRow(result);
        }
    }
}
