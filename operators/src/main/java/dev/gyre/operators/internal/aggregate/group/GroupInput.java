package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.Arguments;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Computes what an aggregate needs of each row: its key, and the arguments of its calls. It changes no state. */
public final class GroupInput {
    private final Projection keyProjection;
    private final @Nullable Projection argumentProjection;
    private final Accumulators accumulators;
    private final int timeColumn;
    private BinaryRow key = new BinaryRow(0);
    private BinaryRow arguments = new BinaryRow(0);

    /** The time is one more value that the operator itself reads. */
    public GroupInput(Grouping grouping, @Nullable Expression time, OperatorContext context) {
        ExpressionCompiler compiler = context.compiler();
        List<Expression> needed = new ArrayList<>(Accumulators.inputs(grouping.calls(), context.settings(), compiler));
        if (time != null) {
            needed.add(time);
        }
        // Plain columns are read where they lie.
        boolean inPlace = needed.stream().allMatch(ColumnRef.class::isInstance);
        Arguments projected = new Arguments();
        ToIntFunction<Expression> columnOf = inPlace ? value -> ((ColumnRef) value).index() : projected;
        accumulators = Accumulators.compile(grouping.calls(), columnOf, context.settings(), compiler);
        timeColumn = time == null ? -1 : columnOf.applyAsInt(time);
        argumentProjection =
                inPlace ? null : compiler.projection(projected.expressions()).create(context.rows());
        keyProjection = compiler.key(grouping.keys()).create(context.rows());
    }

    public Accumulators accumulators() {
        return accumulators;
    }

    /** Evaluates a row, which may raise a {@code DataException}. The results are valid for as long as the row is. */
    @SuppressWarnings("ReferenceEquality")
    public void read(BinaryRow row) {
        BinaryRow newArguments = argumentProjection == null ? row : argumentProjection.apply(row);
        BinaryRow newKey = keyProjection.apply(row);
        // These views are reused from row to row, and storing a reference costs the collector's barrier.
        if (arguments != newArguments || key != newKey) {
            arguments = newArguments;
            key = newKey;
        }
    }

    public BinaryRow key() {
        return key;
    }

    public BinaryRow arguments() {
        return arguments;
    }

    /** Where in the {@link #arguments} the time lies. */
    public int timeColumn() {
        return timeColumn;
    }
}
