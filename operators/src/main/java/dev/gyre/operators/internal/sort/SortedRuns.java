package dev.gyre.operators.internal.sort;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.RowComparator;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Sorted runs of entries in the state store, which moves them to disk beyond its budget, and their merge.
 *
 * <pre>
 * (run, chunk) | whole entries, of about {@value #CHUNK_BYTES} bytes together |
 * </pre>
 */
final class SortedRuns {
    private static final int CHUNK_BYTES = 16 << 10;

    private final StateTable table;
    private final StateCursor cursor;
    private final RowComparator order;
    private final Supplier<SortEntry> views;
    private final SliceBuilder chunk = new SliceBuilder(Integer.MAX_VALUE);
    private int runs;
    private int chunks;

    SortedRuns(StateTable table, RowComparator order, Supplier<SortEntry> views) {
        this.table = table;
        this.cursor = table.cursor();
        this.order = order;
        this.views = views;
    }

    boolean isEmpty() {
        return runs == 0;
    }

    /** Adds the entry at an offset to the current run. */
    void add(UnsafeBuffer entries, int offset) {
        chunk.append(entries, offset, SortEntry.length(entries, offset));
        if (chunk.length() >= CHUNK_BYTES) {
            storeChunk();
        }
    }

    void endRun() {
        if (chunk.length() > 0) {
            storeChunk();
        }
        runs++;
        chunks = 0;
    }

    private void storeChunk() {
        cursor.findOrCreate(runs, chunks++, chunk.length());
        cursor.value().putBytes(0, chunk.buffer(), 0, chunk.length());
        chunk.clear();
    }

    /** Emits the first rows of all runs in order, ties in the order of the runs, and forgets the runs. */
    void merge(long limit, Operator next) {
        PriorityQueue<Reader> readers = new PriorityQueue<>();
        IntStream.range(0, runs).mapToObj(Reader::new).filter(Reader::advance).forEach(readers::add);
        for (long emitted = 0; emitted < limit && !readers.isEmpty(); emitted++) {
            Reader first = readers.remove();
            next.onRow(first.view.row(first.entries.buffer(), first.offset));
            if (first.advance()) {
                readers.add(first);
            }
        }
        table.clear();
        runs = 0;
    }

    /** Reads one run from copies of its chunks, since the store may move or spill them meanwhile. */
    private final class Reader implements Comparable<Reader> {
        private final int run;
        private final SortEntry view = views.get();
        private final SliceBuilder entries = new SliceBuilder(Integer.MAX_VALUE);
        private int nextChunk;
        private int offset;
        private int nextOffset;

        Reader(int run) {
            this.run = run;
        }

        boolean advance() {
            if (nextOffset == entries.length()) {
                if (!cursor.find(run, nextChunk++)) {
                    return false;
                }
                entries.clear().append(cursor.value(), 0, cursor.value().capacity());
                nextOffset = 0;
            }
            offset = nextOffset;
            nextOffset += SortEntry.length(entries.buffer(), offset);
            return true;
        }

        @Override
        public int compareTo(Reader other) {
            int byKey = order.compare(
                    view.key(entries.buffer(), offset), other.view.key(other.entries.buffer(), other.offset));
            return byKey != 0 ? byKey : Integer.compare(run, other.run);
        }
    }
}
