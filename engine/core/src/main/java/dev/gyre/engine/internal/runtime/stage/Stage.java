package dev.gyre.engine.internal.runtime.stage;

import com.lmax.disruptor.Sequence;
import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.dataflow.Lookaheads;
import dev.gyre.engine.internal.runtime.agent.Agent;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.ring.Arrivals;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.InputRing;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import dev.gyre.operators.internal.stateful.Lookahead;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes events from the input ring to the processor. Its own thread does so, unless the query runs inline: then each
 * sender takes the turn and runs the stage up to its own row, and the thread sees only to what no sender does.
 */
public final class Stage implements Agent {
    private static final int BATCH_EVENTS = 256;
    private static final int EVENTS_PER_HOUSEKEEPING = 1024;
    private static final int BURST_EVENTS = 4;
    private static final int GAINING_SPINS_PER_EVENT = 12;
    private static final int MOST_GAINING_SPINS = 2048;
    private static final long RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    /**
     * The stage's place among the ring's readers.
     *
     * @param synced if not null, the stage goes no further than this
     * @param follower is rung now and then, so that it frees slots in time
     */
    public record Wiring(
            InputRing ring, Sequence processed, @Nullable Sequence synced, Doorbell follower) {}

    private final InputRing ring;
    private final Sequence processed;
    private final @Nullable Sequence synced;
    private final Doorbell follower;
    private final long followerMask;
    private final EventProcessor processor;
    private final Latencies latencies;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final boolean inline;
    private final @Nullable Vanguard vanguard;
    private final Turn turn = new Turn();
    private final Arrivals arrivals;
    private long next;
    private long lookedAheadTo;
    private int sinceHousekeeping;
    private int burstEvents;
    private boolean answered;
    private long positionAtLastLook = -1;

    public Stage(
            Wiring wiring,
            EventProcessor processor,
            Latencies latencies,
            boolean inline,
            Scheduler scheduler,
            Lifecycle lifecycle) {
        ring = wiring.ring;
        processed = wiring.processed;
        synced = wiring.synced;
        follower = wiring.follower;
        followerMask = ring.size() / 8 - 1L;
        this.processor = processor;
        arrivals = new Arrivals(ring, Lookahead.ROWS);
        vanguard = processor.vanguard(wiring);
        this.latencies = latencies;
        this.inline = inline;
        this.scheduler = scheduler;
        this.lifecycle = lifecycle;
    }

    @Override
    public int doWork() {
        if (inline) {
            return standIn();
        }
        answered = false;
        int events = drain(Long.MAX_VALUE);
        burstEvents = Math.min(MOST_GAINING_SPINS, burstEvents + events);
        if (events < BATCH_EVENTS) {
            if (burstEvents >= BURST_EVENTS && !answered) {
                letSenderGain(burstEvents);
            }
            burstEvents = 0;
        }
        return events > 0 ? events : processor.doWork();
    }

    /**
     * A stage on the heels of a fast sender takes each cache line from it while it writes there, which slows both severalfold.
     * So one that has caught up with a burst waits, unless the senders wait for it. The wait follows the burst's length, up to
     * some tens of microseconds: it grows for as long as millions of rows come a second, and else dies away.
     */
    private static void letSenderGain(int events) {
        for (int spins = Math.min(MOST_GAINING_SPINS, events * GAINING_SPINS_PER_EVENT); spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }

    /** A slot that is claimed will be published without a ring of the bell, if the publisher heard no sleeper. */
    @Override
    public long idleNanos() {
        long reachable = synced == null ? ring.claimed() : synced.get();
        return reachable <= processed.get() ? DEFAULT_IDLE_NANOS : inline ? RETRY_NANOS : 1;
    }

    /** Keeps house only while no sender has come by, so as not to make one wait. */
    private int standIn() {
        boolean waiting = ring.isPublished(processed.get() + 1);
        boolean quiet = positionAtLastLook == processor.nextPosition();
        positionAtLastLook = processor.nextPosition();
        if (!(waiting || quiet) || !turn.tryTake()) {
            return 0;
        }
        try {
            return waiting ? drain(Long.MAX_VALUE) : lifecycle.halted() ? 0 : processor.doWork();
        } catch (Throwable e) {
            throw failed(e);
        } finally {
            turn.release();
        }
    }

    /** Whether more output may have to wait for a sink. A sender whose time is limited then leaves the stage alone. */
    public boolean sinkIsBehind() {
        return processor.sinkIsBehind();
    }

    /** Runs the stage on the caller's thread towards a sequence, if the turn is free. Tells whether it is reached. */
    public boolean tryRunThrough(long sequence, boolean patient) {
        if (processed.get() < sequence && turn.tryTake()) {
            try {
                drainThrough(sequence, patient);
            } catch (Throwable e) {
                throw failed(e);
            } finally {
                turn.release();
            }
        }
        return processed.get() >= sequence;
    }

    /** Runs a row that need not be stored, on the caller's thread and past the ring, unless the stage is busy. */
    public boolean tryRun(Entry row, @Nullable Mailbox caller, long sentNanos, boolean patient) {
        if (!turn.tryTake()) {
            return false;
        }
        try {
            if (ring.closed()
                    || lifecycle.halted()
                    || (next <= ring.claimed() && !drainThrough(ring.claimed(), patient))
                    || (!patient && sinkIsBehind())) {
                return false;
            }
            processor.fetchAlone(row);
            GyreException failure = processor.onRow(row, caller);
            endRow(row, caller, failure, sentNanos);
            endBatch(1);
            return true;
        } catch (Throwable e) {
            throw failed(e);
        } finally {
            turn.release();
        }
    }

    private boolean drainThrough(long sequence, boolean patient) {
        int events = 1;
        while (next <= sequence && events > 0 && (patient || !sinkIsBehind())) {
            events = drain(sequence);
        }
        return next > sequence;
    }

    private int drain(long through) {
        long first = next;
        long last = Math.min(Math.min(through, first + BATCH_EVENTS - 1), synced == null ? through : synced.get());
        long sequence = first;
        for (int count = Lookahead.ROWS; count == Lookahead.ROWS && !lifecycle.halted(); ) {
            count = arrivals.take(sequence, last);
            sequence += count == 0 ? 0 : process(sequence, count);
        }
        int events = (int) (sequence - first);
        if (events > 0) {
            next = sequence;
            processed.set(sequence - 1);
            if ((first | followerMask) != (sequence | followerMask)) {
                VarHandle.fullFence();
                follower.ring();
            }
            endBatch(events);
        }
        return events;
    }

    /** Gives how many of the events that have arrived it has processed, which is all unless the query halts. */
    private int process(long first, int count) {
        if (vanguard == null) {
            fetchState(count);
        }
        int index = 0;
        while (index < count && !lifecycle.halted()) {
            if (vanguard != null && first + index >= lookedAheadTo) {
                lookedAheadTo = vanguard.advance(first + index);
            }
            Entry event = arrivals.event(index);
            if (vanguard == null && Events.isUnwatchedRow(event)) {
                index = processor.runnerOf(event).run(this, arrivals, first, index, count);

            } else {
                process(first + index++, event);
            }
        }
        return index;
    }

    boolean halted() {
        return lifecycle.halted();
    }

    /** Has the state of the rows that wait fetched together. */
    private void fetchState(int count) {
        Lookaheads lookaheads = processor.lookaheads();
        if (count == 1 && Events.kind(arrivals.event(0)) == Events.ROW) {
            processor.fetchAlone(arrivals.event(0));
        } else if (lookaheads.begin()) {
            if (lookaheads.needOnlyNumbers()) {
                arrivals.show(count, processor.columns(0), lookaheads);
            } else {
                noteEach(count, lookaheads);
            }
            lookaheads.fetch();
        }
    }

    private void noteEach(int count, Lookaheads lookaheads) {
        for (int index = 0; index < count; index++) {
            Entry event = arrivals.event(index);
            if (Events.kind(event) == Events.ROW) {
                processor.note(event, lookaheads);
            }
        }
    }

    private void process(long sequence, Entry event) {
        if (Events.kind(event) != Events.ROW) {
            processor.onControl(event);
            return;
        }
        Mailbox caller = Events.has(event, Events.CALL) ? ring.caller(sequence) : null;
        GyreException failure = processor.onRow(event, caller);
        if (failure != null) {
            markFailure(sequence);
        }
        if (caller != null) {
            ring.forgetCaller(sequence);
            answered = true;
        }
        endRow(event, caller, failure, Events.has(event, Events.TIMED) ? ring.sentNanos(sequence) : 0);
    }

    void markFailure(long sequence) {
        // A stop interrupts a function that does not return. That is not the row's fault, so a replay tries again.
        lifecycle.checkNotHalted();
        ring.mark(sequence, processor.failureMark());
    }

    private void endRow(Entry row, @Nullable Mailbox caller, @Nullable GyreException failure, long sentNanos) {
        if (Events.has(row, Events.TIMED)) {
            latencies.record(scheduler.nanoTime() - sentNanos);
        }
        if (caller != null) {
            caller.answer(processor.rowWasLate(), failure);
        }
        processor.endRow();
    }

    private void endBatch(int events) {
        processor.flush();
        sinceHousekeeping += events;
        if (sinceHousekeeping >= EVENTS_PER_HOUSEKEEPING) {
            sinceHousekeeping = 0;
            processor.doWork();
        }
    }

    /** Fails the query before the turn is released, so that nobody runs past the event that threw. */
    private GyreException failed(Throwable cause) {
        lifecycle.fail(cause);
        return lifecycle.refusal();
    }

    /** Whether the caller is a sender that is running the stage. */
    public boolean runByCaller() {
        return turn.heldByCaller();
    }

    /** Keeps senders out for good. Gives false while one is inside. */
    public boolean tryRetire() {
        return turn.tryRetire();
    }

    /** The events in the ring that it has yet to process. Any thread may ask. */
    public long waitingEvents() {
        return ring.claimed() - processed.get();
    }

    /** Up to where it has taken the ring's events. A journal has those with no hole before them, synced if it syncs. */
    public long processedSequence() {
        return processed.get();
    }
}
