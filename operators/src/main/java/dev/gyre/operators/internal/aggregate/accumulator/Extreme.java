package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** The smallest or largest value, {@link Held}. Of equal ones the first stays. */
public final class Extreme implements RunAccumulator {
    private final Operand operand;
    private final Held value;
    private final int sign;

    public Extreme(Operand operand, boolean largest) {
        this.operand = operand;
        value = new Held(operand);
        sign = largest ? 1 : -1;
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
    public void add(Cell cell, int at, BinaryRow row) {
        if (!Held.isSet(cell, at) || sign * value.compare(row, cell, at) > 0) {
            value.set(cell, at, row);
        }
    }

    @Override
    public void addRun(Cell cell, int at, RowRun run, long rows) {
        if (value.grows()) {
            for (long left = rows; left != 0; left &= left - 1) {
                add(cell, at, run.row(Long.numberOfTrailingZeros(left)));
            }
        } else if (rows != 0) {
            add(cell, at, run.row(bestOf(run, rows)));
        }
    }

    private int bestOf(RowRun run, long rows) {
        int best = Long.numberOfTrailingZeros(rows);
        long bestSlot = run.getLong(best, operand.column());
        for (long left = rows & (rows - 1); left != 0; left &= left - 1) {
            int row = Long.numberOfTrailingZeros(left);
            long slot = run.getLong(row, operand.column());
            if (sign * operand.compareSlots(slot, bestSlot) > 0) {
                best = row;
                bestSlot = slot;
            }
        }
        return best;
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (Held.isSet(later, laterAt)
                && (!Held.isSet(cell, at) || sign * value.compare(later, laterAt, cell, at) > 0)) {
            value.copy(cell, at, later, laterAt);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        value.write(cell, at, out, index);
    }
}
