package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * An exact {@code count(DISTINCT)} for a key with many rows. It keeps the values of the last frame that was asked for,
 * and moves that frame's ends to the next, so each row in order is added once and taken out once.
 */
final class DistinctCounter {
    private static final int NO_FILTER = -1;

    private final ValueBag bag;
    private final Ranks ranks;
    private final boolean fromFirstRow;
    private final Projection value;
    private final int[] arguments;
    private final int filter;

    DistinctCounter(AggregateCall call, boolean fromFirstRow, ValueBag bag, Ranks ranks, OperatorContext context) {
        this.bag = bag;
        this.ranks = ranks;
        this.fromFirstRow = fromFirstRow;
        value = context.compiler().key(call.arguments()).create(context.rows());
        arguments = call.arguments().stream()
                .mapToInt(column -> ((ColumnRef) column).index())
                .toArray();
        filter = call.filter() instanceof ColumnRef column ? column.index() : NO_FILTER;
    }

    /** The number of different values in a range of rows, and in one more if that is given. */
    long count(long from, long to, @Nullable BinaryRow last, Finger start, Finger end) {
        boolean lastCounts = last != null && counts(last);
        if (from >= to) {
            return lastCounts ? 1 : 0;
        }
        open();
        move(fromFirstRow ? bag.from() : from, to, start, end);
        return bag.size() + (last != null && lastCounts && !bag.contains(value.apply(last)) ? 1 : 0);
    }

    /** A row is about to take this rank, and push the later ones on. */
    void beforeInsert(long rank, BinaryRow row) {
        open();
        if (rank <= bag.from() && !fromFirstRow) {
            bag.cover(bag.from() + 1, bag.to() + 1);
        } else if (rank < bag.to()) {
            add(row);
            bag.cover(bag.from(), bag.to() + 1);
        }
    }

    /** Makes sure that no row before this rank is read again. */
    void passOver(long rank, Finger start, Finger end) {
        open();
        move(fromFirstRow ? bag.from() : Math.max(bag.from(), rank), Math.max(bag.to(), rank), start, end);
    }

    private void open() {
        if (bag.open()) {
            bag.cover(ranks.keptFrom(), ranks.keptFrom());
        }
    }

    private void move(long from, long to, Finger start, Finger end) {
        long oldFrom = bag.from();
        long oldTo = bag.to();
        for (long rank = oldFrom; rank < Math.min(from, oldTo); rank++) {
            remove(ranks.row(rank, start));
        }
        for (long rank = Math.max(to, oldFrom); rank < oldTo; rank++) {
            remove(ranks.row(rank, end));
        }
        for (long rank = from; rank < Math.min(oldFrom, to); rank++) {
            add(ranks.row(rank, start));
        }
        for (long rank = Math.max(oldTo, from); rank < to; rank++) {
            add(ranks.row(rank, end));
        }
        bag.cover(from, to);
    }

    private void add(BinaryRow row) {
        if (counts(row)) {
            bag.add(value.apply(row));
        }
    }

    private void remove(BinaryRow row) {
        if (counts(row)) {
            bag.remove(value.apply(row));
        }
    }

    private boolean counts(BinaryRow row) {
        for (int column : arguments) {
            if (row.isNull(column)) {
                return false;
            }
        }
        return filter == NO_FILTER || row.getBoolean(filter);
    }
}
