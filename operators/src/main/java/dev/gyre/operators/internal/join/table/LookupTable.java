package dev.gyre.operators.internal.join.table;

import dev.gyre.checkpoint.internal.memory.Fetchable;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.RowKey;
import org.jspecify.annotations.Nullable;

/** One version of a join's table. One thread fills and freezes it; after that it never changes, and another reads it. */
public sealed interface LookupTable extends Operator permits HashedTable, UniqueTable, RangedTable {
    /** Ends the filling. */
    void freeze();

    /** A reader for one thread. */
    Candidates reader();

    /** Walks the rows that may match a key. */
    interface Candidates {
        /** Starts on the rows with this key whose range, if the table knows one, starts and ends as given. */
        void find(RowKey key, long startAtMost, long endAtLeast);

        /** The next row, valid until the next call, or null at the end. */
        @Nullable
        BinaryRow next();

        /** Whether no key has a second row. */
        default boolean atMostOne() {
            return false;
        }

        /** Where the keys of the next rows can be announced, if that pays. */
        default @Nullable Fetchable toFetchAhead() {
            return null;
        }
    }
}
