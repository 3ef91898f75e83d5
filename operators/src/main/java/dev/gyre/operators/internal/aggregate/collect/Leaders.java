package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;

/**
 * An array of the values that rank first. Candidates are listed until there are twice as many as are wanted, and then
 * cut back, so that a row pays for little sorting.
 *
 * <pre>
 * | number of candidates | a {@link ValueList} of what {@link SortedRows} reads |
 * </pre>
 */
public final class Leaders implements Accumulator {
    private static final int LIST = 8;

    private final Operand struct;
    private final SortedRows rows;
    private final Layout valueLayout;
    private final int wanted;
    private final ArrayWriter array;
    private final Cell kept = new Cell();
    private final Slice view = new Slice();

    public Leaders(Operand struct, SortedRows rows, int wanted, int maxBytes) {
        this.struct = struct;
        this.rows = rows;
        this.valueLayout = Layout.of(((StructType) struct.type()).field(0).dataType());
        this.wanted = wanted;
        array = new ArrayWriter(maxBytes);
    }

    @Override
    public int bytes() {
        return LIST + Part.BYTES;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        ValueList.add(cell, at + LIST, struct.read(row));
        count(cell, at, 1);
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        Part.append(cell, at + LIST, Part.view(later, laterAt + LIST, view));
        count(cell, at, later.getLong(laterAt));
    }

    private void count(Cell cell, int at, long more) {
        cell.addLong(at, more);
        if (cell.getLong(at) > 2L * wanted) {
            rows.sort(cell, at + LIST);
            kept.clear(Part.BYTES);
            // From the last rank to the first, which keeps rows that tie in the order of their arrival.
            for (int rank = wanted - 1; rank >= 0; rank--) {
                ValueList.add(kept, 0, rows.row(rank).bytes(view));
            }
            Part.set(cell, at + LIST, Part.view(kept, 0, view));
            cell.putLong(at, wanted);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        int size = Math.min(wanted, rows.sort(cell, at + LIST));
        if (size == 0) {
            out.setNull(index);
            return;
        }
        array.reset();
        for (int rank = 0; rank < size; rank++) {
            array.copy(rank, rows.row(rank), 0, valueLayout);
        }
        out.setSlice(index, array.slice());
    }
}
