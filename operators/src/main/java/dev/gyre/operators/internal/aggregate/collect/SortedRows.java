package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Reads a {@link ValueList} of structs, each a value and then its sort keys, in the order of those keys. */
public final class SortedRows {
    private final List<SortKey> keys;
    private final Ordering[] orders;
    private final boolean laterFirst;
    private final Places entries = new Places();
    private final IntBinaryOperator order = this::compare;
    private final BinaryRow left;
    private final BinaryRow right;
    private final Slice view = new Slice();
    private Cell cell = new Cell();

    /** Rows that tie stay in the order of their arrival, or with {@code laterFirst} in its reverse. */
    public SortedRows(List<SortKey> keys, boolean laterFirst) {
        this.keys = List.copyOf(keys);
        this.laterFirst = laterFirst;
        orders = keys.stream().map(key -> new Ordering(key.expression().type())).toArray(Ordering[]::new);
        left = new BinaryRow(1 + keys.size());
        right = new BinaryRow(1 + keys.size());
    }

    /** Sorts a list, which must then stay as it is while it is read, and gives its size. */
    int sort(Cell list, int at) {
        cell = list;
        entries.clear();
        for (int entry = Part.start(cell, at); entry < Part.end(cell, at); entry = ValueList.next(cell, entry)) {
            entries.add(entry);
        }
        entries.sort(order);
        return entries.size();
    }

    /** The row of this rank, valid until the next call. */
    BinaryRow row(int rank) {
        return left.wrap(ValueList.value(cell, entries.get(rank), view));
    }

    private int compare(int leftEntry, int rightEntry) {
        left.wrap(ValueList.value(cell, leftEntry, view));
        right.wrap(ValueList.value(cell, rightEntry, view));
        for (int i = 0; i < orders.length; i++) {
            int comparison = orders[i].compare(left, i + 1, right, i + 1);
            if (comparison != 0) {
                boolean anyNull = left.isNull(i + 1) || right.isNull(i + 1);
                return (anyNull ? keys.get(i).nullsFirst() : keys.get(i).ascending()) ? comparison : -comparison;
            }
        }
        return laterFirst ? Integer.compare(rightEntry, leftEntry) : 0;
    }
}
