package dev.gyre.benchmarks.harness;

import org.HdrHistogram.Histogram;

/** The machine's floor: how late a thread that only spins sees a 100,000/s schedule. */
public final class Jitter {
    private static final int TICKS_PER_SECOND = 100_000;

    private Jitter() {}

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                Histogram gaps = new Histogram(120_000_000_000L, 3);
                for (int round = 0; round < 10; round++) {
                    spin(gaps, TICKS_PER_SECOND / 10);
                }
                gaps.reset();
                spin(gaps, TICKS_PER_SECOND * Long.getLong("measure", 15));
                System.out.println("RESULT jitter threads=" + args[0] + " " + Percentiles.summary(gaps));
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void spin(Histogram gaps, long ticks) {
        long due = System.nanoTime();
        for (long tick = 0; tick < ticks; tick++) {
            due += 1_000_000_000 / TICKS_PER_SECOND;
            gaps.recordValue(latenessAt(due));
        }
    }

    private static long latenessAt(long due) {
        long now;
        while ((now = System.nanoTime()) < due) {
            Thread.onSpinWait();
        }
        return now - due;
    }
}
