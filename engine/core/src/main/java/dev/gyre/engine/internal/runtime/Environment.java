package dev.gyre.engine.internal.runtime;

import dev.gyre.checkpoint.internal.epoch.CheckpointLock;
import dev.gyre.checkpoint.internal.journal.JournalDisk;
import dev.gyre.checkpoint.internal.journal.LocalJournalDisk;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.agent.ThreadScheduler;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.storage.Storage;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.random.RandomGenerator;

/** All that a query takes from the world: threads, clocks, disks and chance. Tests and simulations pass in their own. */
public interface Environment {
    /**
     * How much a query buffers. Each is a power of two.
     *
     * @param largeRingBytes for a journal, which follows at a distance, and for a stage that spins: slots that have left its
     *     core's cache cost a sender half as much to fill again
     */
    record Sizes(int ringBytes, int largeRingBytes, int segmentBytes, int backlogBytes) {}

    /** Real threads and the local disk. */
    static Environment of(Session session) {
        return new Environment() {
            @Override
            public Scheduler newScheduler() {
                return new ThreadScheduler();
            }

            @Override
            public Storage storage(String location) {
                return session.storage(location);
            }

            @Override
            public JournalDisk journalDisk() {
                return new LocalJournalDisk();
            }

            @Override
            public AutoCloseable lock(String location) {
                return CheckpointLock.acquire(Path.of(location));
            }

            @Override
            public RandomGenerator random() {
                return new SecureRandom();
            }

            @Override
            public Sizes sizes() {
                return new Sizes(1 << 20, 1 << 22, 1 << 24, 1 << 21);
            }

            @Override
            public Copies copies() {
                return new Copies();
            }
        };
    }

    Scheduler newScheduler();

    /** The storage of a checkpoint. */
    Storage storage(String location);

    JournalDisk journalDisk();

    /** Takes the sole right to a checkpoint, or throws. */
    AutoCloseable lock(String location);

    RandomGenerator random();

    Sizes sizes();

    /** The classes for a new query. Copies take time to load and to compile, which only real threads win back. */
    default Copies copies() {
        return Copies.NONE;
    }
}
