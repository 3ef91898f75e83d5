package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The nth value from the start or from the end: {@code | values: 8 | the first or the last n, as a ValueList |}.
 */
public final class Nth implements Accumulator {
    private static final int VALUES = 8;

    private final Operand operand;
    private final long n;
    private final boolean fromEnd;
    private final Slice view = new Slice();

    public Nth(Operand operand, long n, boolean fromEnd) {
        this.operand = operand;
        this.n = n;
        this.fromEnd = fromEnd;
    }

    @Override
    public int bytes() {
        return VALUES + Part.BYTES;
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
    public void add(Cell cell, int at, BinaryRow row) {
        keep(cell, at, operand.readOrNull(row));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        int entry = Part.start(later, laterAt + VALUES);
        for (long left = later.getLong(laterAt); left > 0; left--) {
            keep(cell, at, ValueList.valueOrNull(later, entry, view));
            entry = ValueList.next(later, entry);
        }
    }

    private void keep(Cell cell, int at, @Nullable Slice value) {
        if (cell.getLong(at) < n) {
            cell.addLong(at, 1);
        } else if (fromEnd) {
            dropFirst(cell, at + VALUES);
        } else {
            return;
        }
        ValueList.add(cell, at + VALUES, value);
    }

    private static void dropFirst(Cell cell, int list) {
        int first = Part.start(cell, list);
        int second = ValueList.next(cell, first);
        int restBytes = Part.end(cell, list) - second;
        cell.buffer().putBytes(cell.offset() + first, cell.buffer(), cell.offset() + second, restBytes);
        Part.truncate(cell, list, restBytes);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        if (cell.getLong(at) < n) {
            out.setNull(index);
            return;
        }
        int entry = Part.start(cell, at + VALUES);
        for (long before = fromEnd ? 0 : n - 1; before > 0; before--) {
            entry = ValueList.next(cell, entry);
        }
        operand.write(ValueList.valueOrNull(cell, entry, view), out, index);
    }
}
