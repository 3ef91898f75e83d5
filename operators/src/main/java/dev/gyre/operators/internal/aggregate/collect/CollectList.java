package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.FieldWriter;

/** An array of all values. */
public final class CollectList extends Listing {
    private final ArrayWriter array;

    public CollectList(Operand operand, int maxBytes, String sql) {
        super(operand, maxBytes, sql);
        array = new ArrayWriter(maxBytes);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        array.reset();
        for (int entry = Part.start(cell, at); entry < Part.end(cell, at); entry = ValueList.next(cell, entry)) {
            operand.write(ValueList.valueOrNull(cell, entry, view), array, array.size());
        }
        out.setSlice(index, array.slice());
    }
}
