package dev.gyre.engine.internal.dataflow.parallel;

import dev.gyre.checkpoint.internal.state.StateSnapshot;
import dev.gyre.checkpoint.internal.state.StateStore;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * A keyed stage: one share of the keys of every split operator, with a store of its own. Whoever holds its turn runs it.
 * That is its thread, or the stage when that needs a result which the thread has not begun. So a lone call pays for no
 * hand-off, and a lane whose thread has no core holds nobody up.
 */
final class Lane {
    private static final int REQUESTS_PER_HOUSEKEEPING = 256;

    private final StateStore store;
    private final LaneHost host;
    private final AtomicBoolean turn = new AtomicBoolean();
    private Partition[] partitions = {};
    private Runnable bell = () -> {};
    private volatile boolean wantedByStage;
    private volatile boolean untidy = true;

    // These belong to the holder of the turn.
    private int sinceHousekeeping;
    private @Nullable Throwable failure;

    Lane(StateStore store, LaneHost host) {
        this.store = store;
        this.host = host;
    }

    StateStore store() {
        return store;
    }

    void add(Partition partition) {
        partitions = Arrays.copyOf(partitions, partitions.length + 1);
        partitions[partitions.length - 1] = partition;
    }

    void ringWith(Runnable threadsBell) {
        bell = threadsBell;
    }

    /** The thread may miss this if it is just falling asleep. The stage then does the work itself. */
    void wake() {
        bell.run();
    }

    /** A step of the lane's own thread. It serves the operators from the last, whose results the stage needs first. */
    int doWork() {
        for (int index = partitions.length - 1; index >= 0; index--) {
            if (partitions[index].hasWork()) {
                return !wantedByStage && tryRun(partitions[index]) ? 1 : 0;
            }
        }
        if (!untidy || wantedByStage || !tryTake()) {
            return 0;
        }
        try {
            int work = keepHouse();
            untidy = work > 0;
            return work;
        } finally {
            release();
        }
    }

    /** On the stage: returns once a partition has done a parcel. */
    void await(Partition partition, long parcel) {
        for (int attempt = 0; !partition.hasDone(parcel); attempt++) {
            if (!tryRun(partition)) {
                host.pause(attempt);
            }
        }
    }

    /** On the stage: takes the turn, to use the lane's operators and store directly. */
    void take() {
        wantedByStage = true;
        for (int attempt = 0; !tryTake(); attempt++) {
            host.pause(attempt);
        }
        wantedByStage = false;
        if (failure != null) {
            release();
            LangUtil.rethrowUnchecked(failure);
        }
    }

    /** On the stage, once the pipeline is settled. */
    StateSnapshot snapshot() {
        take();
        try {
            return store.snapshot();
        } finally {
            release();
        }
    }

    void release() {
        turn.setRelease(false);
    }

    private boolean tryTake() {
        return !turn.getOpaque() && turn.compareAndSet(false, true);
    }

    private boolean tryRun(Partition partition) {
        if (!tryTake()) {
            return false;
        }
        try {
            if (partition.hasWork()) {
                run(partition);
            }
            return true;
        } finally {
            release();
        }
    }

    /** After a failure the state is not to be trusted, so every later parcel gets that failure for its answer. */
    private void run(Partition partition) {
        if (failure == null) {
            try {
                sinceHousekeeping += partition.runParcel();
            } catch (Throwable e) {
                failure = e;
            }
        }
        partition.endParcel(failure);
        if (sinceHousekeeping >= REQUESTS_PER_HOUSEKEEPING) {
            sinceHousekeeping = 0;
            keepHouse();
        }
        if (!untidy) {
            untidy = true;
        }
    }

    private int keepHouse() {
        if (failure != null) {
            return 0;
        }
        try {
            int work = store.doWork();
            for (Partition partition : partitions) {
                work += partition.operator().doWork();
            }
            return work;
        } catch (Throwable e) {
            failure = e;
            throw e;
        }
    }
}
