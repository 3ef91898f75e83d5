package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.sort.Sorter;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.stream.Collectors;

/** {@code ORDER BY}, of which only the first {@code limit} rows are wanted. */
record SortStep(Sort sort, long limit) implements BatchStep {
    @Override
    public Plan input() {
        return sort.input();
    }

    @Override
    public String explain() {
        return sort.keys().stream()
                .map(SortKey::sql)
                .collect(Collectors.joining(
                        ", ", "Sort by ", limit == Long.MAX_VALUE ? "" : ", keeping the first " + limit));
    }

    @Override
    public String wholeBatchReason() {
        return "sorting needs the whole result";
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(
                StatefulOperator.class,
                Sorter.class,
                new Sorter.Spec(sort.schema(), sort.keys(), limit),
                context,
                next);
    }
}
