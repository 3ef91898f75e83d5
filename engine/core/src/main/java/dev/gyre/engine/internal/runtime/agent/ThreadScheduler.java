package dev.gyre.engine.internal.runtime.agent;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Gives each agent a daemon thread, and tells the real time. */
public final class ThreadScheduler implements Scheduler {
    private static final int SPINS = 200;
    private static final int YIELDS = 20;
    private static final long SHORTEST_PARK_NANOS = 1_000;
    private static final int MOST_DOUBLINGS = 10;
    private static final int DOUBLINGS_FOR_ROOM = 7;
    private static final int SPINS_PER_CLOCK_READ = 64;
    private static final long STRETCH_NANOS = 100_000;

    @Override
    public Worker start(String name, Agent agent, Doorbell bell, WaitStrategy waiting, Consumer<Throwable> onFailure) {
        AgentThread thread = new AgentThread(name, agent, bell, waiting, onFailure);
        thread.start();
        return new Worker() {
            @Override
            public void stop() {
                thread.running = false;
                LockSupport.unpark(thread);
            }

            @Override
            public void interrupt() {
                thread.interrupt();
            }

            @Override
            public boolean finished() {
                return !thread.isAlive();
            }
        };
    }

    @Override
    public boolean onOwnThread() {
        return Thread.currentThread() instanceof AgentThread thread && thread.scheduler() == this;
    }

    @Override
    public void pause(int attempt) {
        if (attempt >= 0 && attempt < SPINS) {
            Thread.onSpinWait();
        } else if (attempt >= 0 && attempt < SPINS + YIELDS) {
            giveWay();
        } else {
            park(SHORTEST_PARK_NANOS << Math.min(MOST_DOUBLINGS, (attempt - SPINS - YIELDS) & Integer.MAX_VALUE));
        }
    }

    /** Yielding, and sleeps that are too short to end in room, would only take time from those who make it. */
    @Override
    public void pauseForRoom(int attempt) {
        pause(attempt < SPINS ? attempt : attempt + YIELDS + DOUBLINGS_FOR_ROOM);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void giveWay() {
        Thread.yield();
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long nowMicros() {
        return TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    }

    private final class AgentThread extends Thread {
        private final Agent agent;
        private final Doorbell bell;
        private final long spinNanos;
        private final Consumer<Throwable> onFailure;
        private volatile boolean running = true;

        AgentThread(String name, Agent agent, Doorbell bell, WaitStrategy waiting, Consumer<Throwable> onFailure) {
            super(name);
            this.agent = agent;
            this.bell = bell;
            this.onFailure = onFailure;
            spinNanos = waiting.spinNanos();
            setDaemon(true);
        }

        ThreadScheduler scheduler() {
            return ThreadScheduler.this;
        }

        @Override
        public void run() {
            try {
                if (spinNanos == 0) {
                    runBlocking();
                } else {
                    runSpinning();
                }
            } catch (Throwable failure) {
                onFailure.accept(failure);
            }
            try {
                Thread.interrupted();
                agent.onClose();
            } catch (Throwable failure) {
                onFailure.accept(failure);
            }
        }

        /** A loop apart from that of stages, so that the JIT does not throw theirs away whenever another kind of agent has work. */
        private void runBlocking() throws IOException {
            long stretchStart = System.nanoTime();
            while (running) {
                if (agent.doWork() == 0) {
                    sleepForWork();
                    stretchStart = System.nanoTime();
                } else if (agent.givesWay() && System.nanoTime() - stretchStart > STRETCH_NANOS) {
                    LockSupport.parkNanos(STRETCH_NANOS);
                    stretchStart = System.nanoTime();
                }
            }
        }

        private void runSpinning() throws IOException {
            while (running) {
                if (agent.doWork() == 0 && !spinForWork()) {
                    sleepForWork();
                }
            }
        }

        private boolean spinForWork() throws IOException {
            long since = 0;
            for (long spins = 1; running; spins++) {
                Thread.onSpinWait();
                if (agent.doWork() > 0) {
                    return true;
                }
                if (spins == SPINS_PER_CLOCK_READ) {
                    since = System.nanoTime();
                } else if (spins % SPINS_PER_CLOCK_READ == 0 && System.nanoTime() - since > spinNanos) {
                    break;
                }
            }
            return false;
        }

        private void sleepForWork() throws IOException {
            do {
                bell.listen();
                if (agent.doWork() > 0) {
                    break;
                }
                // User code may have left the flag set, and parking would then not wait.
                Thread.interrupted();
                if (!agent.awaitWork()) {
                    LockSupport.parkNanos(agent.idleNanos());
                }
            } while (running);
            bell.stopListening();
        }
    }
}
