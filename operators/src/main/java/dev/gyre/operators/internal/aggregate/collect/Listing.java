package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;

/** An aggregate that keeps every value, in a {@link ValueList}. */
public abstract class Listing implements Accumulator {
    final Operand operand;
    final Slice view = new Slice();

    private final int maxBytes;
    private final String sql;

    Listing(Operand operand, int maxBytes, String sql) {
        this.operand = operand;
        this.maxBytes = maxBytes;
        this.sql = sql;
    }

    @Override
    public final int bytes() {
        return Part.BYTES;
    }

    @Override
    public final boolean grows() {
        return true;
    }

    @Override
    public final boolean ordered() {
        return true;
    }

    @Override
    public final boolean checks() {
        return true;
    }

    /** Refuses a value that would make the list longer than a row can be, since it could then never be emitted. */
    @Override
    public final void check(Cell cell, int at, BinaryRow row) {
        if (!ValueList.hasRoom(cell, at, operand.readOrNull(row), maxBytes)) {
            throw ValueList.tooLarge(sql, maxBytes);
        }
    }

    @Override
    public final void add(Cell cell, int at, BinaryRow row) {
        ValueList.add(cell, at, operand.readOrNull(row));
    }

    @Override
    public final void merge(Cell cell, int at, Cell later, int laterAt) {
        Part.append(cell, at, Part.view(later, laterAt, view));
    }
}
