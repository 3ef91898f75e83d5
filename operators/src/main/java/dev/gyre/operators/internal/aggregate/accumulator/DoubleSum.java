package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** The sum or the mean of doubles: {@code | count | sum |}. */
public record DoubleSum(int column, boolean mean) implements RunAccumulator {
    private static final int SUM = 8;

    @Override
    public int bytes() {
        return 2 * Long.BYTES;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        cell.addLong(at, 1);
        cell.addDouble(at + SUM, row.getDouble(column));
    }

    @Override
    public void addRun(Cell cell, int at, RowRun run, long rows) {
        double sum = cell.getDouble(at + SUM);
        for (long left = rows; left != 0; left &= left - 1) {
            sum += run.getDouble(Long.numberOfTrailingZeros(left), column);
        }
        cell.putDouble(at + SUM, sum);
        cell.addLong(at, Long.bitCount(rows));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        cell.addLong(at, later.getLong(laterAt));
        cell.addDouble(at + SUM, later.getDouble(laterAt + SUM));
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        long count = cell.getLong(at);
        if (count == 0) {
            out.setNull(index);
        } else {
            double sum = cell.getDouble(at + SUM);
            out.setDouble(index, mean ? sum / (double) count : sum);
        }
    }
}
