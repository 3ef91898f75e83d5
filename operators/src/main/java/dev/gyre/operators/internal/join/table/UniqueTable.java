package dev.gyre.operators.internal.join.table;

import dev.gyre.checkpoint.internal.memory.Fetchable;
import dev.gyre.checkpoint.internal.memory.SlotTable;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import java.io.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The usual table of a lookup: one short row for each whole number, and no text. Its rows lie in the slots of a
 * {@link SlotTable}. At the first row that is not like that, it hands them all to a {@link HashedTable}.
 */
public final class UniqueTable implements LookupTable {
    private final HashedTable general;
    private final RowKey key;
    private final int columns;
    private @Nullable SlotTable slots;

    public UniqueTable(List<RowKey.Part> key, int columns, OperatorContext context) {
        this.general = new HashedTable(key, columns, false, context);
        this.key = RowKey.of(key, context);
        this.columns = columns;
        int rowBytes = BinaryRow.fixedBytes(columns);
        slots = rowBytes <= SlotTable.MOST_VALUE_BYTES ? context.state().slotTable(rowBytes) : null;
    }

    @Override
    public void onRow(BinaryRow row) {
        SlotTable unique = slots;
        if (unique != null && !take(row, unique)) {
            slots = null;
            BinaryRow earlier = new BinaryRow(columns);
            unique.drain(bytes -> general.onRow(earlier.wrap(bytes, 0, bytes.capacity())));
        }
        if (slots == null) {
            general.onRow(row);
        }
    }

    private boolean take(BinaryRow row, SlotTable unique) {
        boolean matchesNothing = !key.read(row);
        return matchesNothing
                || (key.isNumber()
                        && row.length() == BinaryRow.fixedBytes(columns)
                        && unique.add(key.number(), row.buffer(), row.offset()));
    }

    @Override
    public void freeze() {
        general.freeze();
        if (slots != null) {
            slots.freeze();
        }
    }

    @Override
    public Candidates reader() {
        return slots == null ? general.reader() : new OneRow(slots, columns);
    }

    private static final class OneRow implements Candidates {
        private final SlotTable.Reader slots;
        private final boolean large;
        private final BinaryRow row;
        private boolean found;

        OneRow(SlotTable table, int columns) {
            slots = table.new Reader();
            large = KeyedLookup.isLarge(table.bytes());
            row = new BinaryRow(columns).wrap(slots.value(), 0, slots.value().capacity());
        }

        @Override
        public void find(RowKey key, long startAtMost, long endAtLeast) {
            found = key.isNumber() && slots.find(key.number());
        }

        @Override
        public @Nullable BinaryRow next() {
            BinaryRow next = found ? row : null;
            found = false;
            return next;
        }

        @Override
        public boolean atMostOne() {
            return true;
        }

        @Override
        public @Nullable Fetchable toFetchAhead() {
            return large ? slots : null;
        }
    }
}
