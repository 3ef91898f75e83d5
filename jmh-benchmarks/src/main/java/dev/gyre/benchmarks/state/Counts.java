package dev.gyre.benchmarks.state;

import dev.gyre.checkpoint.internal.epoch.Checkpoint;
import dev.gyre.checkpoint.internal.epoch.EpochWriter;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import java.util.List;

/** A count for each key, which is the least that a stateful operator keeps. */
final class Counts implements AutoCloseable {
    final StateStore store;
    final StateCursor cursor;
    private long random = 1;

    Counts(MemoryBudget budget, int keys) {
        store = new StateStore(budget);
        cursor = store.table("counts").cursor();
        for (int key = 0; key < keys; key++) {
            add(key);
        }
    }

    long add(long key) {
        cursor.findOrCreate(key, Long.BYTES);
        return increment(cursor);
    }

    /** A number below the bound, from a generator that costs next to nothing. */
    long randomKey(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return ((random >>> 32) * bound) >>> 32;
    }

    /** Commits an epoch and deletes what it frees. Gives the bytes of state that it wrote. */
    long commit(Checkpoint checkpoint, long epoch) {
        try (EpochWriter writer = checkpoint.begin(epoch, List.of(store.snapshot()))) {
            writer.commit();
            while (checkpoint.doWork() > 0) {
                // One file each time.
            }
            return writer.writtenBytes();
        }
    }

    static long increment(StateCursor cursor) {
        long count = cursor.value().getLong(0) + 1;
        cursor.value().putLong(0, count);
        return count;
    }

    @Override
    public void close() {
        store.close();
    }
}
