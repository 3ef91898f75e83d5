package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;

/** An array of the different values. */
public final class CollectSet extends Tally {
    private final int maxBytes;
    private final String sql;
    private final ArrayWriter array;

    public CollectSet(Operand operand, int maxBytes, String sql) {
        super(operand);
        this.maxBytes = maxBytes;
        this.sql = sql;
        array = new ArrayWriter(maxBytes);
    }

    @Override
    public boolean checks() {
        return true;
    }

    @Override
    public void check(Cell cell, int at, BinaryRow row) {
        Slice value = operand.readOrNull(row);
        if (!ValueList.hasRoom(cell, at, value, maxBytes) && !counts.contains(cell, at, value)) {
            throw ValueList.tooLarge(sql, maxBytes);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        array.reset();
        for (int entry = ValueCounts.first(cell, at);
                entry < Part.end(cell, at);
                entry = ValueCounts.next(cell, at, entry)) {
            operand.write(ValueCounts.valueOrNull(cell, entry, view), array, array.size());
        }
        out.setSlice(index, array.slice());
    }
}
