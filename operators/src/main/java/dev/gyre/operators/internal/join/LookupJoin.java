package dev.gyre.operators.internal.join;

import static java.util.Objects.requireNonNull;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.PairPredicate;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.join.table.HashedTable;
import dev.gyre.operators.internal.join.table.LookupTable;
import dev.gyre.operators.internal.join.table.RangedTable;
import dev.gyre.operators.internal.join.table.UniqueTable;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Joins each row, as the left one, with the rows of a table. It keeps nothing of the rows that pass. */
public final class LookupJoin implements TableLookup {

    private final RowKey key;
    private final KeyedLookup lookup;
    private final RangeEnd atLeast;
    private final RangeEnd atMost;
    private final @Nullable PairPredicate residual;
    private final boolean emitsPairs;
    private final boolean emitsMatched;
    private final boolean emitsUnmatched;
    private final RowGuard guard;
    private final PairOutput output;

    private @Nullable LookupTable table;
    private LookupTable.@Nullable Candidates candidates;
    private boolean manyPartners;

    /** The numbers of the table's rows that have found a partner, in a full join. */
    private final @Nullable BitSet matchedRows;

    /** Which rows are kept. */
    public enum Kind {
        INNER,
        LEFT,
        SEMI,
        ANTI,
        /** Only for a batch, which ends with {@link #finish}. */
        FULL
    }

    /** A join whose table is on the right. The residual is what equal keys leave of the condition. */
    public record Spec(Kind kind, JoinKeys keys, RangeCondition range, Expression residual, PairOutput.Shape shape) {
        /** An empty table for this join, in a store of its own. */
        public LookupTable newTable(OperatorContext context) {
            int columns = shape.right().size();
            if (kind == Kind.FULL) {
                return new HashedTable(keys.right(), columns, true, context);
            }
            return range.isEmpty()
                    ? new UniqueTable(keys.right(), columns, context)
                    : new RangedTable(keys.right(), range, columns, context);
        }
    }

    public LookupJoin(Spec spec, OperatorContext context, Operator next) {
        Kind kind = spec.kind();
        this.key = RowKey.of(spec.keys().left(), context);
        this.lookup = new KeyedLookup(
                spec.keys().left().stream().map(RowKey.Part::value).toList(),
                () -> candidates == null ? null : candidates.toFetchAhead(),
                HashedTable.bytesOfOneRow(spec.shape().right().size()));
        this.atLeast = new RangeEnd(spec.range().rowAtLeast(), Long.MAX_VALUE, context);
        this.atMost = new RangeEnd(spec.range().rowAtMost(), Long.MIN_VALUE, context);
        this.residual = spec.residual().equals(Literal.TRUE)
                ? null
                : context.compiler()
                        .pairPredicate(spec.residual(), spec.shape().left().size())
                        .create(context.rows());
        this.emitsPairs = kind != Kind.SEMI && kind != Kind.ANTI;
        this.emitsMatched = kind == Kind.SEMI;
        this.emitsUnmatched = kind != Kind.INNER && kind != Kind.SEMI;
        this.matchedRows = kind == Kind.FULL ? new BitSet() : null;
        this.guard = context.guard(spec.shape().left());
        this.output = new PairOutput(spec.shape(), context, next);
    }

    @Override
    public KeyedLookup lookup() {
        return lookup;
    }

    @Override
    public void use(LookupTable newTable) {
        table = newTable;
        candidates = newTable.reader();
        manyPartners = emitsPairs && !candidates.atMostOne();
    }

    @Override
    public void onRow(BinaryRow row) {
        for (BinaryRow partner = first(row); partner != null; partner = next(row, partner)) {
            output.emit(row, partner);
        }
    }

    /** The first row to pair a row with, which is one of nulls if it is to go on alone. Null if it gives nothing, or was rejected. */
    private @Nullable BinaryRow first(BinaryRow row) {
        LookupTable.Candidates found = requireNonNull(candidates, "A join needs its table before its first row.");
        BinaryRow partner = null;
        try {
            if (key.read(row) && atLeast.read(row) && atMost.read(row)) {
                found.find(key, atLeast.value(), atMost.value());
                partner = match(row, found);
            }
        } catch (DataException error) {
            guard.reject(row, error);
            return null;
        }
        if (partner != null && emitsPairs) {
            return partner;
        }
        return (partner != null ? emitsMatched : emitsUnmatched) ? output.noRight() : null;
    }

    /** The partner after this one, or null. */
    private @Nullable BinaryRow next(BinaryRow row, BinaryRow partner) {
        if (!manyPartners || partner == output.noRight()) {
            return null;
        }
        try {
            return match(row, requireNonNull(candidates));
        } catch (DataException error) {
            guard.reject(row, error);
            return null;
        }
    }

    private @Nullable BinaryRow match(BinaryRow row, LookupTable.Candidates found) {
        BinaryRow candidate = found.next();
        while (candidate != null && residual != null && !residual.test(row, candidate)) {
            candidate = found.next();
        }
        if (candidate != null && matchedRows != null) {
            matchedRows.set(((HashedTable.Reader) found).rowNumber());
        }
        return candidate;
    }

    /** Ends a batch: a full join emits the table's rows that found no partner. */
    public void finish() {
        if (matchedRows != null && table instanceof HashedTable hashed) {
            hashed.forEachRow(matchedRows, output::emitRightAlone);
        }
    }
}
