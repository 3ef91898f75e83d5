package dev.gyre.engine.internal.runtime.stage;

import com.lmax.disruptor.Sequence;
import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.agent.WaitStrategy;
import dev.gyre.engine.internal.runtime.ring.InputRing;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import org.jspecify.annotations.Nullable;

/**
 * The way into a running query, shared by all its senders and agents. It does their waiting: for room in the ring, for
 * the disk, and inline for the turn. Each wait ends when the query does.
 */
public final class Intake {
    public static final long FOREVER = Long.MAX_VALUE;

    private final InputRing ring;
    private final @Nullable Sequence synced;
    private final Stage stage;
    private final Doorbell firstReader;
    private final Ticker ticker;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final boolean inline;
    private final boolean handsOff;
    private final long spinNanos;

    /** How senders meet the stage. The first reader is the stage, or whoever syncs the ring ahead of it. */
    public record Handoff(Stage stage, Doorbell firstReader, boolean inline, WaitStrategy waiting) {}

    public Intake(Stage.Wiring wiring, Handoff handoff, Ticker ticker, Scheduler scheduler, Lifecycle lifecycle) {
        ring = wiring.ring();
        synced = wiring.synced();
        stage = handoff.stage;
        firstReader = handoff.firstReader;
        inline = handoff.inline;
        handsOff = !inline && synced == null;
        spinNanos = handoff.waiting.spinNanos();
        this.ticker = ticker;
        this.scheduler = scheduler;
        this.lifecycle = lifecycle;
    }

    public InputRing ring() {
        return ring;
    }

    public Ticker ticker() {
        return ticker;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** Whether the caller is running a part of this query. */
    public boolean onOwnThread() {
        return (inline && stage.runByCaller()) || scheduler.onOwnThread();
    }

    /** Publishes an event of one of the query's agents. Gives its sequence, or {@link InputRing#CLOSED}. */
    long post(Entry event, long nanos) {
        long sequence = ring.tryPublish(event, null, nanos);
        for (int attempt = 0; sequence == InputRing.FULL; attempt++) {
            if (lifecycle.halted()) {
                return InputRing.CLOSED;
            }
            scheduler.pause(attempt);
            sequence = ring.tryPublish(event, null, nanos);
        }
        firstReader.ring();
        return sequence;
    }

    /** Takes a sender's row unless the time runs out first, and tells whether it did. */
    boolean accept(Entry row, @Nullable Mailbox caller, long startNanos, long timeoutNanos) {
        if (inline && !ring.durable() && stage.tryRun(row, caller, startNanos, timeoutNanos == FOREVER)) {
            return true;
        }
        long sequence = publish(row, caller, startNanos, timeoutNanos);
        if (sequence == InputRing.FULL) {
            return false;
        }
        follow(sequence, startNanos, timeoutNanos);
        return true;
    }

    /** Whether a row of this length can go to a slot just now, and is then on its way without more ado. */
    boolean takesPlainRow(int length) {
        return handsOff
                && ring.fitsSlot(length)
                && !ticker.due()
                && !lifecycle.stopping()
                && ring.heldBecause() == null;
    }

    /** Takes such a row, unless the ring is full or closed. */
    boolean tryAccept(int tag, byte[] row, int length, int checksum) {
        boolean accepted = ring.tryPublishShort(tag, row, length, checksum);
        firstReader.ring();
        return accepted;
    }

    /** Gives the event's sequence, or {@link InputRing#FULL} if the time ran out. */
    long publish(Entry event, @Nullable Mailbox caller, long startNanos, long timeoutNanos) {
        for (int attempt = 0; ; attempt++) {
            checkRunning();
            long sequence = ring.heldBecause() == null ? ring.tryPublish(event, caller, startNanos) : InputRing.FULL;
            if (sequence >= 0) {
                return sequence;
            }
            if (sequence == InputRing.FULL && !pause(attempt, startNanos, timeoutNanos)) {
                return InputRing.FULL;
            }
        }
    }

    /** Gives the last of so many slots for short events, once there is room. */
    long claim(int count) {
        for (int attempt = 0; ; attempt++) {
            checkRunning();
            long last = ring.heldBecause() == null ? ring.tryClaim(count) : InputRing.FULL;
            if (last >= 0) {
                return last;
            }
            pause(attempt, 0, FOREVER);
        }
    }

    /** Sees a published row on its way: to the disk if that was promised, and inline through the stage. */
    void follow(long sequence, long startNanos, long timeoutNanos) {
        if (synced != null || !inline) {
            firstReader.ring();
        }
        boolean patient = timeoutNanos == FOREVER;
        for (int attempt = 0; !arrived(sequence, patient); attempt++) {
            if (lifecycle.halted() && !arrived(sequence, patient)) {
                throw lifecycle.refusal();
            }
            if (inline && !patient && stage.sinkIsBehind()) {
                firstReader.ring();
            }
            if (expired(startNanos, timeoutNanos)) {
                firstReader.ring();
                return;
            }
            scheduler.pause(attempt);
        }
    }

    private boolean arrived(long sequence, boolean patient) {
        return (synced == null || synced.get() >= sequence) && (!inline || stage.tryRunThrough(sequence, patient));
    }

    /** Tells whether the answer came in time. */
    boolean await(Mailbox mailbox, long startNanos, long timeoutNanos) {
        return mailbox.answered() || mailbox.await(scheduler, spinNanos, startNanos, timeoutNanos);
    }

    /** Waits a little for room, unless the time has run out. */
    private boolean pause(int attempt, long startNanos, long timeoutNanos) {
        firstReader.ring();
        if (expired(startNanos, timeoutNanos)) {
            return false;
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new GyreException(
                    "INTERRUPTED", "The sender was interrupted while it waited for room. Its row was not accepted.");
        }
        scheduler.pauseForRoom(attempt);
        return true;
    }

    private boolean expired(long startNanos, long timeoutNanos) {
        return timeoutNanos != FOREVER && (timeoutNanos <= 0 || scheduler.nanoTime() - startNanos >= timeoutNanos);
    }

    void checkRunning() {
        if (lifecycle.stopping()) {
            throw lifecycle.refusal();
        }
    }

    GyreException refusal() {
        return lifecycle.refusal();
    }
}
