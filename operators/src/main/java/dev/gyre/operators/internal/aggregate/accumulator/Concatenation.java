package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Strings or bytes joined by a delimiter, kept as a {@link ValueList} of what {@link SortedRows} reads. */
public final class Concatenation implements Accumulator {
    private final Operand struct;
    private final SortedRows rows;
    private final Slice delimiter;
    private final int maxBytes;
    private final String sql;
    private final SliceBuilder text;
    private final Slice view = new Slice();

    public Concatenation(Operand struct, SortedRows rows, Slice delimiter, int maxBytes, String sql) {
        this.struct = struct;
        this.rows = rows;
        this.delimiter = delimiter;
        this.maxBytes = maxBytes;
        this.sql = sql;
        text = new SliceBuilder(maxBytes);
    }

    @Override
    public int bytes() {
        return Part.BYTES;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public boolean ordered() {
        return true;
    }

    @Override
    public boolean checks() {
        return true;
    }

    @Override
    public void check(Cell cell, int at, BinaryRow row) {
        ValueList.checkRoom(cell, at, struct.read(row), maxBytes, sql);
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        ValueList.add(cell, at, struct.read(row));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        Part.append(cell, at, Part.view(later, laterAt, view));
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
