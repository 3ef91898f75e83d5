package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** Integers or booleans joined bit by bit: {@code | whether there was a value | bits |}. */
public record Bits(int column, Operation operation) implements Accumulator {
    private static final int VALUE = 8;

    /** How two values are joined. */
    public enum Operation {
        AND,
        OR,
        XOR
    }

    @Override
    public int bytes() {
        return 2 * Long.BYTES;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        join(cell, at, row.getLong(column));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (later.getLong(laterAt) != 0) {
            join(cell, at, later.getLong(laterAt + VALUE));
        }
    }

    private void join(Cell cell, int at, long value) {
        long bits = cell.getLong(at + VALUE);
        if (operation == Operation.AND) {
            bits = cell.getLong(at) == 0 ? value : bits & value;
        } else {
            bits = operation == Operation.OR ? bits | value : bits ^ value;
        }
        cell.putLong(at, 1);
        cell.putLong(at + VALUE, bits);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        if (cell.getLong(at) == 0) {
            out.setNull(index);
        } else {
            out.setLong(index, cell.getLong(at + VALUE));
        }
    }
}
