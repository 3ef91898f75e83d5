package dev.gyre.operators.internal.process;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.stateful.TimeColumn;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The records of one state variable, under {@code | grouping key | id: 16 |}. Whatever is written can be taken back
 * until its transaction ends.
 */
final class Slots {
    static final int ID_BYTES = 16;

    /** Tells apart the records of one key. */
    public record SlotId(long high, long low) {
        /** That of a value, and of the header of a list or a map. */
        public static final SlotId MAIN = new SlotId(0, 0);

        public static SlotId read(UnsafeBuffer in, int at) {
            return new SlotId(in.getLong(at), in.getLong(at + Long.BYTES));
        }

        public void write(UnsafeBuffer out, int at) {
            out.putLong(at, high);
            out.putLong(at + Long.BYTES, low);
        }
    }

    private final StateTable table;
    private final StateCursor cursor;
    private final Transaction transaction;
    private final long timeToLiveMicros;

    Slots(StateTable table, Transaction transaction, long timeToLiveMicros) {
        this.table = table;
        cursor = table.withKeySuffix(ID_BYTES).cursor();
        this.transaction = transaction;
        this.timeToLiveMicros = timeToLiveMicros;
    }

    /** A record's value, valid until the next call; or null if there is none, or it has expired. */
    @Nullable
    UnsafeBuffer find(SlotId id) {
        return cursor.find(key(id), 0, transaction.keyBytes() + ID_BYTES) ? cursor.value() : null;
    }

    /** When what is written now expires. */
    long freshExpiry() {
        // A timer can be set for the past, and the clock can be set back. Nothing is to expire as it is written.
        long fromMicros = Math.max(transaction.timeMicros(), table.horizon());
        return timeToLiveMicros == Long.MAX_VALUE ? Long.MAX_VALUE : TimeColumn.plus(fromMicros, timeToLiveMicros);
    }

    /** The same for a part of a collection. None expires before an older one, so those that live are always the newest. */
    long expiryOfPart() {
        return find(SlotId.MAIN) == null ? freshExpiry() : Math.max(cursor.expiry(), freshExpiry());
    }

    /** A record of this size to write to, which starts as it did before. */
    UnsafeBuffer write(SlotId id, int bytes, long expiry) {
        remember(id);
        return store(id, bytes, expiry);
    }

    /** A record to write to that keeps its size and its expiry, or null if there is none. */
    @Nullable
    UnsafeBuffer edit(SlotId id) {
        return remember(id) ? cursor.edit() : null;
    }

    /** Returns whether there was such a record. */
    boolean delete(SlotId id) {
        boolean found = remember(id);
        if (found) {
            cursor.delete();
        }
        return found;
    }

    private boolean remember(SlotId id) {
        UnsafeBuffer old = find(id);
        if (old == null) {
            transaction.onRollBack(() -> {
                if (find(id) != null) {
                    cursor.delete();
                }
            });
            return false;
        }
        byte[] bytes = new byte[old.capacity()];
        old.getBytes(0, bytes);
        long expiry = cursor.expiry();
        transaction.onRollBack(() -> store(id, bytes.length, expiry).putBytes(0, bytes));
        return true;
    }

    private UnsafeBuffer store(SlotId id, int bytes, long expiry) {
        cursor.findOrCreate(key(id), 0, transaction.keyBytes() + ID_BYTES, bytes);
        cursor.resize(bytes);
        cursor.expireAt(expiry);
        return cursor.value();
    }

    private UnsafeBuffer key(SlotId id) {
        UnsafeBuffer key = transaction.key();
        id.write(key, transaction.keyBytes());
        return key;
    }
}
