package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** The number of different values. */
public final class CountDistinct extends Tally {
    public CountDistinct(Operand operand) {
        super(operand);
    }

    @Override
    public boolean deducts() {
        return true;
    }

    @Override
    public void deduct(Cell cell, int at, BinaryRow row) {
        counts.deduct(cell, at, operand.read(row));
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        out.setLong(index, ValueCounts.size(cell, at));
    }
}
