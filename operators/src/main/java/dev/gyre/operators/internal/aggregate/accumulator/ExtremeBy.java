package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** The value beside the smallest or largest rank, both {@link Held}: {@code | rank | value |}. A tie goes to the later. */
public final class ExtremeBy implements Accumulator {
    private final Held rank;
    private final Held value;
    private final int valueOffset;
    private final int sign;

    public ExtremeBy(Operand value, Operand rank, boolean largest) {
        this.rank = new Held(rank);
        this.value = new Held(value);
        valueOffset = this.rank.bytes();
        sign = largest ? 1 : -1;
    }

    @Override
    public int bytes() {
        return valueOffset + value.bytes();
    }

    @Override
    public boolean grows() {
        return rank.grows() || value.grows();
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        if (!Held.isSet(cell, at) || sign * rank.compare(row, cell, at) >= 0) {
            rank.set(cell, at, row);
            value.set(cell, at + valueOffset, row);
        }
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (Held.isSet(later, laterAt)
                && (!Held.isSet(cell, at) || sign * rank.compare(later, laterAt, cell, at) >= 0)) {
            rank.copy(cell, at, later, laterAt);
            value.copy(cell, at + valueOffset, later, laterAt + valueOffset);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        value.write(cell, at + valueOffset, out, index);
    }
}
