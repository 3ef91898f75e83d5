package dev.gyre.operators.internal.stateful;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;

/** A few numbers that an operator keeps in fields while it runs, and puts in the store before each snapshot. */
public final class StoredLongs {
    private static final long ONLY_KEY = 0;

    private final StateCursor cursor;

    public StoredLongs(StateStore state, String tableName) {
        cursor = state.table(tableName).shared().cursor();
    }

    /** The number that was last saved at this place, if any was. */
    public long get(int index, long ifAbsent) {
        return cursor.find(ONLY_KEY) ? cursor.value().getLong(index * Long.BYTES) : ifAbsent;
    }

    public void save(long... values) {
        cursor.findOrCreate(ONLY_KEY, values.length * Long.BYTES);
        for (int i = 0; i < values.length; i++) {
            cursor.value().putLong(i * Long.BYTES, values[i]);
        }
    }
}
