package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Strings or bytes joined by a delimiter, kept as the structs that {@link SortedRows} reads. */
public final class Concatenation extends Listing {
    private final SortedRows rows;
    private final Slice delimiter;
    private final SliceBuilder text;

    public Concatenation(Operand struct, SortedRows rows, Slice delimiter, int maxBytes, String sql) {
        super(struct, maxBytes, sql);
        this.rows = rows;
        this.delimiter = delimiter;
        text = new SliceBuilder(maxBytes);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        int size = rows.sort(cell, at);
        if (size == 0) {
            out.setNull(index);
            return;
        }
        text.clear().append(rows.row(0).getSlice(0, view));
        for (int rank = 1; rank < size; rank++) {
            text.append(delimiter).append(rows.row(rank).getSlice(0, view));
        }
        out.setSlice(index, text.slice());
    }
}
