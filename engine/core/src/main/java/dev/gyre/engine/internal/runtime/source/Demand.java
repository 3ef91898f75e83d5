package dev.gyre.engine.internal.runtime.source;

import dev.gyre.engine.internal.runtime.agent.Doorbell;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The requests to process all that is available. They are numbered, and each is answered with all before it. */
public final class Demand {
    /** One batch for the data, and one for what its watermark releases. Senders that never pause get no more. */
    private static final int MOST_BATCHES = 2;

    private final AtomicLong requested = new AtomicLong();
    private final List<Doorbell> bells = new CopyOnWriteArrayList<>();
    private volatile long answered;
    private long serving;
    private int batches;

    /** A bell for an agent that must hear of requests. */
    public Doorbell newBell() {
        Doorbell bell = new Doorbell();
        bells.add(bell);
        return bell;
    }

    public long request() {
        long number = requested.incrementAndGet();
        ringAll();
        return number;
    }

    public void ringAll() {
        bells.forEach(Doorbell::ring);
    }

    public long requested() {
        return requested.get();
    }

    public boolean isAnswered(long request) {
        return answered >= request;
    }

    /** The request for the trigger to work on, which stays the same until it is answered, or 0 for none. */
    long current() {
        if (answered >= serving && requested.get() > serving) {
            serving = requested.get();
            batches = 0;
        }
        return answered < serving ? serving : 0;
    }

    /**
     * The sources have nothing more for the current request, and no epoch is under way. Answers it unless another batch
     * is wanted and allowed, and tells whether it did.
     */
    boolean settle(boolean wantsBatch) {
        if (wantsBatch && batches++ < MOST_BATCHES) {
            return false;
        }
        answered = serving;
        return true;
    }
}
