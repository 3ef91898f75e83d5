package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** The value of the first or the last row, {@link Held}. */
public final class Pick implements Accumulator {
    private final Held value;
    private final boolean last;

    public Pick(Operand operand, boolean last) {
        value = new Held(operand);
        this.last = last;
    }

    @Override
    public int bytes() {
        return value.bytes();
    }

    @Override
    public boolean grows() {
        return value.grows();
    }

    @Override
    public boolean ordered() {
        return true;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        if (last || !Held.isSet(cell, at)) {
            value.set(cell, at, row);
        }
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (Held.isSet(later, laterAt) && (last || !Held.isSet(cell, at))) {
            value.copy(cell, at, later, laterAt);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        value.write(cell, at, out, index);
    }
}
