package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;

/** The most frequent value. Of several, it is the smallest or the largest. */
public final class Mode extends Tally {
    private final int sign;
    private final Slice best = new Slice();

    public Mode(Operand operand, boolean largest) {
        super(operand);
        sign = largest ? 1 : -1;
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        long most = 0;
        for (int entry = ValueCounts.first(cell, at);
                entry < Part.end(cell, at);
                entry = ValueCounts.next(cell, at, entry)) {
            long count = ValueCounts.count(cell, entry);
            Slice value = ValueCounts.value(cell, entry, view);
            if (count > most || (count == most && sign * operand.compare(value, best) > 0)) {
                most = count;
                best.wrap(value);
            }
        }
        operand.write(most == 0 ? null : best, out, index);
    }
}
