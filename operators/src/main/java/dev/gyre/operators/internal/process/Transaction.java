package dev.gyre.operators.internal.process;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** The call of a processor that is under way: its key, its time, and how to take back what it has written. */
final class Transaction {
    private final SliceBuilder key = new SliceBuilder(Integer.MAX_VALUE);
    private final List<Runnable> undo = new ArrayList<>();
    private int keyBytes;
    private long timeMicros;
    private boolean open;

    /** Takes the time from which what is written now lives. */
    void begin(UnsafeBuffer newKey, int offset, int length, long newTimeMicros) {
        key.clear().append(newKey, offset, length).extend(2 * Long.BYTES);
        keyBytes = length;
        timeMicros = newTimeMicros;
        open = true;
    }

    void commit() {
        undo.clear();
        open = false;
    }

    void rollBack() {
        for (int i = undo.size() - 1; i >= 0; i--) {
            undo.get(i).run();
        }
        commit();
    }

    void onRollBack(Runnable step) {
        undo.add(step);
    }

    long timeMicros() {
        return timeMicros;
    }

    /** A buffer that starts with the key. */
    UnsafeBuffer key() {
        requireOpen();
        return key.buffer();
    }

    int keyBytes() {
        return keyBytes;
    }

    void requireOpen() {
        if (!open) {
            throw new GyreException(
                    "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_HANDLE_STATE",
                    "There is no key at hand. Use state, timers and output only in handleInputRow and handleExpiredTimer.");
        }
    }
}
