package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/** Another aggregate over the different rows of its arguments, which are kept as structs and fed to it at the end. */
public final class Distinct extends Tally {
    private final Accumulator inner;
    private final Cell result = new Cell();
    private final BinaryRow arguments;

    public Distinct(Operand struct, Accumulator inner) {
        super(struct);
        this.inner = inner;
        arguments = new BinaryRow(((StructType) struct.type()).size());
    }

    @Override
    public boolean ordered() {
        return inner.ordered();
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        result.clear(inner.bytes());
        for (int entry = ValueCounts.first(cell, at);
                entry < Part.end(cell, at);
                entry = ValueCounts.next(cell, at, entry)) {
            arguments.wrap(ValueCounts.value(cell, entry, view));
            if (inner.checks()) {
                inner.check(result, 0, arguments);
            }
            inner.add(result, 0, arguments);
        }
        inner.write(result, 0, out, index);
    }
}
