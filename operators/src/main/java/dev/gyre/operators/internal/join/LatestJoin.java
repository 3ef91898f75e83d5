package dev.gyre.operators.internal.join;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.PairPredicate;
import dev.gyre.operators.internal.codegen.RowPredicate;
import dev.gyre.operators.internal.codegen.Step;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest row of each key of one stream, and joins the rows of another with it at once. A row is kept whole
 * and is filtered and projected when it is found, so a changed query, or a condition on the clock, finds every key.
 *
 * <pre>
 * rows: key | row |
 * </pre>
 */
public final class LatestJoin implements StatefulOperator {
    private final StateTable rows;
    private final StateCursor cursor;
    private final BinaryRow stored;
    private final RowKey storedKey;
    private final RowPredicate deletes;
    private final RowGuard changeGuard;

    private final List<Expression> soughtValues;
    private final RowKey sought;
    private final Lens[] view;
    private final PairPredicate residual;
    private final boolean emitsMatched;
    private final boolean emitsUnmatched;
    private final RowGuard guard;
    private final PairOutput output;
    private long updated;

    /**
     * A join whose table is on the right.
     *
     * @param changes the columns of the table's stream, which {@code deletes} and the right keys are over
     * @param view what turns a kept row into a right row
     */
    public record Spec(
            LookupJoin.Kind kind,
            StructType changes,
            Expression deletes,
            JoinKeys keys,
            List<Step> view,
            Expression residual,
            PairOutput.Shape shape) {}

    /** A compiled step of the view. It gives null for a row that it hides. */
    private interface Lens {
        @Nullable
        BinaryRow show(BinaryRow row);
    }

    public LatestJoin(Spec spec, OperatorContext context, Operator next) {
        this.rows = context.state().table(context.tableName("rows"));
        this.cursor = rows.cursor();
        this.stored = new BinaryRow(spec.changes().size());
        this.storedKey = RowKey.of(spec.keys().right(), context);
        this.deletes = context.compiler().predicate(spec.deletes()).create(context.rows());
        this.changeGuard = context.guard(spec.changes());
        this.soughtValues = spec.keys().left().stream().map(RowKey.Part::value).toList();
        this.sought = RowKey.of(spec.keys().left(), context);
        this.view = spec.view().stream().map(step -> lens(step, context)).toArray(Lens[]::new);
        this.residual = context.compiler()
                .pairPredicate(spec.residual(), spec.shape().left().size())
                .create(context.rows());
        this.emitsMatched = spec.kind() != LookupJoin.Kind.ANTI;
        this.emitsUnmatched = spec.kind() == LookupJoin.Kind.LEFT || spec.kind() == LookupJoin.Kind.ANTI;
        this.guard = context.guard(spec.shape().left());
        this.output = new PairOutput(spec.shape(), context, next);
    }

    private static Lens lens(Step step, OperatorContext context) {
        if (step instanceof Step.Where where) {
            RowPredicate shown = context.compiler().predicate(where.condition()).create(context.rows());
            return row -> shown.test(row) ? row : null;
        }
        return context.compiler().projection(((Step.Select) step).expressions()).create(context.rows())::apply;
    }

    /** The table's changes, then the rows to join. */
    @Override
    public List<Operator> inputs() {
        return List.of(this::onChange, this);
    }

    private void onChange(BinaryRow row) {
        boolean deleted;
        try {
            deleted = deletes.test(row);
        } catch (DataException error) {
            changeGuard.reject(row, error);
            return;
        }
        storedKey.read(row);
        if (!deleted) {
            updated++;
            storedKey.findOrCreate(cursor, row.length());
            cursor.resize(row.length()).putBytes(0, row.buffer(), row.offset(), row.length());
        } else if (storedKey.find(cursor)) {
            cursor.delete();
        }
    }

    @Override
    public void onRow(BinaryRow row) {
        BinaryRow partner;
        try {
            partner = partnerOf(row);
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        if (partner == null && emitsUnmatched) {
            output.emitLeftAlone(row);
        } else if (partner != null && emitsMatched) {
            output.emit(row, partner);
        }
    }

    private @Nullable BinaryRow partnerOf(BinaryRow row) {
        if (!sought.read(row) || !sought.find(cursor)) {
            return null;
        }
        BinaryRow partner = stored.wrap(cursor.value(), 0, cursor.value().capacity());
        for (int i = 0; i < view.length && partner != null; i++) {
            partner = view[i].show(partner);
        }
        return partner != null && residual.test(row, partner) ? partner : null;
    }

    @Override
    public KeyedLookup lookup() {
        return new KeyedLookup(soughtValues, () -> KeyedLookup.ifLarge(rows, cursor), Long.BYTES);
    }

    @Override
    public long stateRows() {
        return rows.rows();
    }

    @Override
    public long updatedRows() {
        return updated;
    }

    @Override
    public long removedRows() {
        return rows.removed();
    }

    @Override
    public long stateBytes() {
        return rows.bytes();
    }
}
