package dev.gyre.operators.internal.stateful;

import dev.gyre.checkpoint.internal.memory.Fetchable;
import dev.gyre.checkpoint.internal.memory.Fetches;
import dev.gyre.checkpoint.internal.memory.Words;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.ColumnRef;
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

    private static final int NO_NUMBER = -1;

    private final KeyedLookup lookup;
    private final RowKey key;

    private final int numberOffset;
    private final long[] numbers = new long[ROWS];
    private @Nullable Fetchable table;

    /** Takes the lookup's key as plain columns of the waiting rows. */
    public Lookahead(KeyedLookup lookup, List<Expression> columns, OperatorContext context) {
        this.lookup = lookup;
        key = RowKey.of(
                columns.stream().map(column -> new RowKey.Part(column, false)).toList(), context);
        numberOffset =
                columns.size() == 1 && columns.get(0) instanceof ColumnRef column && RowKey.isWholeNumber(column.type())
                        ? column.index() * Long.BYTES
                        : NO_NUMBER;
    }

    public boolean isOfNumbers() {
        return numberOffset != NO_NUMBER;
    }

    /** Starts on the next rows, and says whether they are worth noting. */
    public boolean begin() {

        table = lookup.table().get();
        return table != null;
    }

    public void note(BinaryRow row) {
        try {
            if (table != null && key.read(row)) {
                key.expect(table);
            }
        } catch (DataException tooLong) {
            // The operator will meet it at the row's turn.
        }
    }

    /**
     * If it {@link #isOfNumbers}, notes rows that lie at even steps. A null, or what is no row, only causes a needless fetch.
     *
     * @param offset where the slots of the first row start
     */
    public void noteAll(byte[] rows, int offset, int stride, int count) {
        if (table != null && offset + numberOffset < stride) {
            for (int row = 0; row < count; row++) {
                numbers[row] = Words.get(rows, row * stride + offset + numberOffset);
            }
            table.expect(numbers, count);
        }
    }

    public void listIndex(Fetches fetches) {
        if (table != null) {
            table.listIndex(fetches);
        }
    }

    /** The keys are taken to be about as long as the last one. */
    public void listRecords(Fetches fetches) {
        if (table != null) {
            table.listRecords(key.length() + lookup.valueBytes(), fetches);
        }
    }
}
