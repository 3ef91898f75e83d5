package dev.gyre.query.simulation;

import dev.gyre.checkpoint.internal.journal.JournalDisk;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.engine.internal.runtime.Environment;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.agent.SteppedScheduler;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.storage.Storage;
import java.time.ZoneId;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** The clock, the disk and the scheduling of a simulated machine, all drawn from one seed. */
final class World implements Environment {
    private static final long START_MICROS = TimeUnit.DAYS.toMicros(20_000);

    final Fate fate = new Fate();
    final SimulatedDisk disk;

    private final SplittableRandom random;
    private final Sizes sizes;
    private SteppedScheduler scheduler = new SteppedScheduler(START_MICROS, agents -> 0);

    World(SplittableRandom random, Predicate<String> dropsSync) {
        this.random = random;
        disk = new SimulatedDisk(fate, random.split(), dropsSync);
        // So small that rings wrap, segments roll and backlogs spill within a few dozen rows.
        sizes = new Sizes(4096, 2048 << random.nextInt(3), 1024 << random.nextInt(3), 256 << random.nextInt(6));
    }

    SteppedScheduler scheduler() {
        return scheduler;
    }

    /** What a connector needs to work on this disk. */
    ConnectorContext context(Session session, String path, boolean streaming) {
        ConnectorContext real = session.context(Options.NONE.with("path", path), streaming);
        return new ConnectorContext() {
            @Override
            public Options options() {
                return real.options();
            }

            @Override
            public boolean streaming() {
                return streaming;
            }

            @Override
            public ZoneId zone() {
                return real.zone();
            }

            @Override
            public long limit(String key) {
                return real.limit(key);
            }

            @Override
            public Storage storage(String location) {
                return disk;
            }
        };
    }

    /** In each run some agent is mostly asked first, so that others fall far behind. */
    @Override
    public Scheduler newScheduler() {
        int favourite = random.nextInt(16);
        double bias = random.nextDouble();
        scheduler = new SteppedScheduler(scheduler.nowMicros() + 1000, agents -> {
            fate.pass();
            return random.nextDouble() < bias ? favourite % agents : random.nextInt(agents);
        });
        return scheduler;
    }

    @Override
    public Storage storage(String location) {
        return disk;
    }

    @Override
    public JournalDisk journalDisk() {
        return disk;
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
        return sizes;
    }
}
