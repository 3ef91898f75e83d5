package dev.gyre.engine.internal.runtime.testing;

import dev.gyre.checkpoint.internal.journal.JournalDisk;
import dev.gyre.checkpoint.internal.journal.StorageJournalDisk;
import dev.gyre.engine.internal.runtime.Environment;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.agent.SteppedScheduler;
import dev.gyre.storage.Storage;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A world with no thread and no disk, whose clock and files carry over from one run of a query to the next. */
public final class TestEnvironment implements Environment {
    private static final long SEED = 1;

    private final Storage storage = new MemoryStorage();
    private final RandomGenerator random = new SplittableRandom(SEED);
    private SteppedScheduler scheduler;

    public TestEnvironment(long nowMicros) {
        scheduler = new SteppedScheduler(nowMicros, agents -> 0);
    }

    /** That of the latest run. */
    public SteppedScheduler scheduler() {
        return scheduler;
    }

    @Override
    public Scheduler newScheduler() {
        scheduler = new SteppedScheduler(scheduler.nowMicros(), agents -> 0);
        return scheduler;
    }

    @Override
    public Storage storage(String location) {
        return storage;
    }

    @Override
    public JournalDisk journalDisk() {
        return new StorageJournalDisk(storage);
    }

    @Override
    public AutoCloseable lock(String location) {
        return () -> {};
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public Sizes sizes() {
        return new Sizes(1 << 16, 1 << 16, 1 << 20, 1 << 16);
    }
}
