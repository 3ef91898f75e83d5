package dev.gyre.operators.internal.join.table;

import dev.gyre.checkpoint.internal.memory.Fetchable;
import dev.gyre.checkpoint.internal.memory.Native;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import java.util.BitSet;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows by key, in the order in which they came. A key's first rows lie in its own record, so that the usual
 * lookup is one probe; a key with very many goes on in further chunks.
 *
 * <pre>
 * key, or chunk number | next chunk: 4 | last chunk: 4 | entries |
 * entry                | row length: 4 | row number: 4 | row |
 * </pre>
 */
public final class HashedTable implements LookupTable {
    private static final int NEXT_CHUNK = 0;
    private static final int LAST_CHUNK = 4;
    private static final int HEADER_BYTES = 8;
    private static final int ROW_NUMBER = 4;
    private static final int ENTRY_BYTES = 8;
    private static final int NO_CHUNK = 0;
    private static final int CHUNK_BYTES = 16 << 10;

    private final StateStore store;
    private final StateTable heads;
    private final StateTable chunks;
    private final StateCursor head;
    private final StateCursor chunk;
    private final RowKey key;
    private final int columns;
    private final boolean keepsNullKeys;
    private int rows;
    private int lastChunk;

    /** Keeps the rows whose key matches nothing only if {@link #forEachRow} is to give them. */
    public HashedTable(List<RowKey.Part> key, int columns, boolean keepsNullKeys, OperatorContext context) {
        this.store = context.state();
        this.heads = store.table("heads");
        this.chunks = store.table("chunks");
        this.head = heads.cursor();
        this.chunk = chunks.cursor();
        this.key = RowKey.of(key, context);
        this.columns = columns;
        this.keepsNullKeys = keepsNullKeys;
    }

    @Override
    public void onRow(BinaryRow row) {
        if (!key.read(row) && !keepsNullKeys) {
            return;
        }
        if (key.findOrCreate(head, HEADER_BYTES + ENTRY_BYTES + row.length())) {
            write(head.value(), HEADER_BYTES, row);
            return;
        }
        StateCursor last = lastWithRoom();
        int end = last.value().capacity();
        last.resize(end + ENTRY_BYTES + row.length());
        write(last.value(), end, row);
    }

    /** The size of a key's record that holds one row without a tail. */
    public static int bytesOfOneRow(int columns) {
        return HEADER_BYTES + ENTRY_BYTES + BinaryRow.fixedBytes(columns);
    }

    private StateCursor lastWithRoom() {
        StateCursor last = head;
        int number = head.value().getInt(LAST_CHUNK);
        if (number != NO_CHUNK) {
            chunk.findOrCreate(number, HEADER_BYTES);
            last = chunk;
        }
        if (last.value().capacity() < CHUNK_BYTES) {
            return last;
        }
        last.value().putInt(NEXT_CHUNK, ++lastChunk);
        head.edit();
        head.value().putInt(LAST_CHUNK, lastChunk);
        chunk.findOrCreate(lastChunk, HEADER_BYTES);
        return chunk;
    }

    private void write(UnsafeBuffer value, int offset, BinaryRow row) {
        value.putInt(offset, row.length());
        value.putInt(offset + ROW_NUMBER, rows++);
        value.putBytes(offset + ENTRY_BYTES, row.buffer(), row.offset(), row.length());
    }

    @Override
    public void freeze() {
        store.freeze();
    }

    @Override
    public Reader reader() {
        return new Reader();
    }

    /** Gives the rows whose numbers are not in a set, by key in the order in which the keys came. */
    public void forEachRow(BitSet except, Operator consumer) {
        Reader reader = new Reader();
        for (reader.first.scan(); reader.first.next(); ) {
            reader.open(reader.first.value());
            for (BinaryRow row = reader.next(); row != null; row = reader.next()) {
                if (!except.get(reader.rowNumber())) {
                    consumer.onRow(row);
                }
            }
        }
    }

    /** Walks the rows of a key. */
    public final class Reader implements Candidates {
        private final StateCursor first = heads.cursor();
        private final StateCursor further = chunks.cursor();
        private final BinaryRow row = new BinaryRow(columns);
        /** Code that reads rows is fastest if it meets only those on the heap. */
        private final SliceBuilder copy = new SliceBuilder(Integer.MAX_VALUE);

        private UnsafeBuffer entries = first.value();
        private int rowNumber;
        private int offset;
        private int end;
        private int nextChunk;

        @Override
        public void find(RowKey key, long startAtMost, long endAtLeast) {
            if (key.find(first)) {
                open(first.value());
            } else {
                offset = end;
                nextChunk = NO_CHUNK;
            }
        }

        private void open(UnsafeBuffer value) {
            entries = value;
            offset = HEADER_BYTES;
            end = value.capacity();
            nextChunk = value.getInt(NEXT_CHUNK);
        }

        @Override
        public @Nullable BinaryRow next() {
            if (offset == end) {
                if (nextChunk == NO_CHUNK) {
                    return null;
                }
                further.find(nextChunk);
                open(further.value());
            }
            long entry = entries.addressOffset() + offset;
            int length = Native.getInt(entry);
            rowNumber = Native.getInt(entry + ROW_NUMBER);
            offset += ENTRY_BYTES + length;
            copy.clear().extend(length);
            Native.copyWords(
                    null,
                    entry + ENTRY_BYTES,
                    copy.buffer().byteArray(),
                    copy.buffer().addressOffset(),
                    length);
            return row.wrap(copy.buffer(), 0, length);
        }

        @Override
        public @Nullable Fetchable toFetchAhead() {
            return KeyedLookup.ifLarge(heads, first);
        }

        /** The place among all rows of the one that {@link #next} gave. */
        public int rowNumber() {
            return rowNumber;
        }
    }
}
