package dev.gyre.operators.internal.stateful;

import dev.gyre.checkpoint.internal.state.Fetches;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings the state of rows that wait in the ring into the processor's cache. A lookup waits for memory twice; for a few
 * dozen keys together, those waits overlap. It changes nothing, and cannot fail.
 */
public final class Lookahead {
    /** How many rows may be noted for one fetch. Their records must fit in the first-level cache. */
    public static final int ROWS = 32;

    private final KeyedLookup lookup;
    private final RowKey key;
    private final long[] keys = new long[ROWS];
    private @Nullable StateCursor cursor;
    private int count;

    /** Takes the lookup's key as plain columns of the waiting rows. */
    public Lookahead(KeyedLookup lookup, List<Expression> columns, OperatorContext context) {
        this.lookup = lookup;
        key = new RowKey(
                columns.stream().map(column -> new RowKey.Part(column, false)).toList(), context);
    }

    /** Starts on the next rows, and says whether they are worth noting. */
    public boolean begin() {
        count = 0;
        cursor = lookup.cursor().get();
        return cursor != null;
    }

    public void note(BinaryRow row) {
        if (cursor != null && key.read(row)) {
            keys[count++] = key.numberOrHash(cursor);
        }
    }

    /** For a row that comes alone: lists where the index has its key. */
    public void listIndex(BinaryRow row, Fetches fetches) {
        StateCursor wanted = lookup.cursor().get();
        count = wanted != null && key.read(row) ? 1 : 0;
        if (wanted != null && count == 1) {
            keys[0] = key.hash(wanted);
            wanted.listIndex(keys[0], fetches);
        }
    }

    /** Follows {@link #listIndex}, once that has been fetched. */
    public void listRecord(Fetches fetches) {
        StateCursor wanted = lookup.cursor().get();
        if (wanted != null && count == 1) {
            wanted.listRecord(keys[0], key.length() + lookup.valueBytes(), fetches);
        }
    }

    public void fetch() {
        if (cursor != null && count > 0) {
            key.prefetch(cursor, keys, count, lookup.valueBytes());
        }
    }
}
