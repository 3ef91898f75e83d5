package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;

/** An aggregate whose result follows from how often each value came. Its state is a {@link ValueCounts}. */
public abstract class Tally implements Accumulator {
    final Operand operand;
    final ValueCounts counts = new ValueCounts();
    final Slice view = new Slice();

    Tally(Operand operand) {
        this.operand = operand;
    }

    @Override
    public final int bytes() {
        return ValueCounts.BYTES;
    }

    @Override
    public final boolean grows() {
        return true;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        counts.add(cell, at, operand.readOrNull(row), 1);
    }

    @Override
    public final void merge(Cell cell, int at, Cell later, int laterAt) {
        counts.merge(cell, at, later, laterAt);
    }
}
