package dev.gyre.engine.internal.runtime.agent;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Runs agents on the caller's thread, whenever it waits, under a clock that moves only when told to. While an agent
 * waits inside its step, only those that were started before it run.
 */
public final class SteppedScheduler implements Scheduler {
    private static final long IDLE_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int MOST_IDLE_STEPS = 100_000;

    private final List<Stepped> workers = new ArrayList<>();
    private final IntUnaryOperator firstAmong;
    private long nowMicros;
    private long nanoTime;
    private int runnable = Integer.MAX_VALUE;
    private int idleSteps;

    /** The function chooses which of so many agents is asked first. */
    public SteppedScheduler(long nowMicros, IntUnaryOperator firstAmong) {
        this.nowMicros = nowMicros;
        this.firstAmong = firstAmong;
    }

    /** Lets one agent do some work, and tells whether any had some. */
    public boolean step() {
        int count = Math.min(runnable, workers.size());
        int first = count == 0 ? 0 : firstAmong.applyAsInt(count);
        for (int i = 0; i < count; i++) {
            if (step((first + i) % count)) {
                idleSteps = 0;
                return true;
            }
        }
        return false;
    }

    private boolean step(int index) {
        int outer = runnable;
        runnable = index;
        try {
            return workers.get(index).step();
        } finally {
            runnable = outer;
        }
    }

    public void runUntilIdle() {
        boolean busy = true;
        while (busy) {
            busy = step();
        }
    }

    public void advance(long micros) {
        nowMicros += micros;
        elapse(TimeUnit.MICROSECONDS.toNanos(micros));
    }

    /** Lets durations pass, and leaves the time of day alone. */
    public void elapse(long nanos) {
        nanoTime += nanos;
    }

    @Override
    public Worker start(String name, Agent agent, Doorbell bell, WaitStrategy waiting, Consumer<Throwable> onFailure) {
        Stepped worker = new Stepped(agent, onFailure);
        workers.add(worker);
        return worker;
    }

    @Override
    public boolean onOwnThread() {
        return runnable != Integer.MAX_VALUE;
    }

    /** When nobody has work, durations pass, so that timeouts end. */
    @Override
    public void pause(int attempt) {
        if (!step()) {
            nanoTime += IDLE_STEP_NANOS;
            if (++idleSteps > MOST_IDLE_STEPS) {
                throw new IllegalStateException("The query waits for something that none of its agents can do.");
            }
        }
    }

    @Override
    public void park(long nanos) {
        pause(0);
    }

    @Override
    public long nanoTime() {
        return nanoTime;
    }

    @Override
    public long nowMicros() {
        return nowMicros;
    }

    private static final class Stepped implements Worker {
        private final Agent agent;
        private final Consumer<Throwable> onFailure;
        private boolean running = true;
        private boolean finished;

        Stepped(Agent agent, Consumer<Throwable> onFailure) {
            this.agent = agent;
            this.onFailure = onFailure;
        }

        boolean step() {
            try {
                if (running) {
                    return agent.doWork() > 0;
                }
                if (finished) {
                    return false;
                }
                finished = true;
                agent.onClose();
            } catch (IOException | RuntimeException failure) {
                running = false;
                onFailure.accept(failure);
            }
            return true;
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public void interrupt() {}

        @Override
        public boolean finished() {
            return finished;
        }
    }
}
