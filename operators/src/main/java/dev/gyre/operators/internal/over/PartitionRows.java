package dev.gyre.operators.internal.over;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.function.LongFunction;

/** The rows of one partition of a batch, by their places in it. They lie in the store, which spills when it must. */
final class PartitionRows {
    private final StateTable table;
    private final StateCursor writer;
    private final int columns;
    private long size;

    PartitionRows(StateTable table, int columns) {
        this.table = table;
        this.columns = columns;
        writer = table.cursor();
    }

    long size() {
        return size;
    }

    long bytes() {
        return table.bytes();
    }

    void add(BinaryRow row) {
        writer.findOrCreate(size++, row.length());
        writer.resize(row.length()).putBytes(0, row.buffer(), row.offset(), row.length());
    }

    /** Leaves the records for the next partition to write over. */
    void clear() {
        size = 0;
    }

    /** Gives rows by their places, each valid until the next. */
    LongFunction<BinaryRow> newReader() {
        StateCursor cursor = table.cursor();
        BinaryRow view = new BinaryRow(columns);
        return place -> {
            cursor.find(place);
            return view.wrap(cursor.value(), 0, cursor.value().capacity());
        };
    }
}
