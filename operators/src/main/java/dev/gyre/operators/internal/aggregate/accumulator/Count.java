package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** Counts the rows that it is given: {@code | count |}. */
public final class Count implements RunAccumulator {
    @Override
    public int bytes() {
        return Long.BYTES;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        cell.addLong(at, 1);
    }

    @Override
    public void addRun(Cell cell, int at, RowRun run, long rows) {
        cell.addLong(at, Long.bitCount(rows));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        cell.addLong(at, later.getLong(laterAt));
    }

    @Override
    public boolean deducts() {
        return true;
    }

    @Override
    public void deduct(Cell cell, int at, BinaryRow row) {
        cell.addLong(at, -1);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        out.setLong(index, cell.getLong(at));
    }
}
