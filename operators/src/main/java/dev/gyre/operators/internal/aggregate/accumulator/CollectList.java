package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;

/** An array of all values, kept as a {@link ValueList}. */
public final class CollectList implements Accumulator {
    private final Operand operand;
    private final int maxBytes;
    private final String sql;
    private final ArrayWriter array;
    private final Slice view = new Slice();

    public CollectList(Operand operand, int maxBytes, String sql) {
        this.operand = operand;
        this.maxBytes = maxBytes;
        this.sql = sql;
        array = new ArrayWriter(maxBytes);
    }

    @Override
    public int bytes() {
        return Part.BYTES;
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
    public boolean checks() {
        return true;
    }

    @Override
    public void check(Cell cell, int at, BinaryRow row) {
        ValueList.checkRoom(cell, at, operand.readOrNull(row), maxBytes, sql);
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        ValueList.add(cell, at, operand.readOrNull(row));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        Part.append(cell, at, Part.view(later, laterAt, view));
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
