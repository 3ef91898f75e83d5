package dev.gyre.engine.internal.session;

import dev.gyre.api.Row;
import dev.gyre.engine.internal.optimizer.Optimizer;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.BatchRunner;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs a query without streams, on the caller's thread. */
public record Batch(Plan plan, Settings settings) {

    /** Hands over each row as a view that is valid during the call. */
    public void forEach(Consumer<Row> consumer) {
        RowView view = new RowView(plan.schema());
        try {
            BatchRunner.run(Optimizer.optimize(plan, settings), settings, row -> consumer.accept(view.wrap(row)));
        } finally {
            view.expire();
        }
    }

    public <T> List<T> collect(Function<Row, T> keep) {
        List<T> kept = new ArrayList<>();
        forEach(row -> kept.add(keep.apply(row)));
        return kept;
    }
}
