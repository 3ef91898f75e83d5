package dev.gyre.benchmarks.harness;

import static dev.gyre.benchmarks.harness.Workload.CARDS;
import static dev.gyre.benchmarks.harness.Workload.TRAILING_MS;
import static dev.gyre.benchmarks.harness.Workload.WINDOW_MS;

/** The workloads by hand on primitive arrays: the floor, and the reference for checksums. */
public final class PlainLoop {
    private PlainLoop() {}

    public static Receiver of(Workload workload, Probe out) {
        return switch (workload) {
            case S ->
                (id, card, amount, category, time) -> {
                    if (Workload.keep(amount, category)) {
                        out.row(id, Workload.project(amount, category));
                    }
                };
            case F -> new Fraud(out);
            case W -> new Window(out);
        };
    }

    /** Input is in time order, so one queue expires the entries of all cards. */
    private static final class Fraud implements Receiver {
        private static final int MASK = (1 << 20) - 1;
        private final long[] times = new long[MASK + 1];
        private final int[] cards = new int[MASK + 1];
        private final double[] amounts = new double[MASK + 1];
        private final int[] counts = new int[CARDS];
        private final double[] sums = new double[CARDS];
        private final Probe out;
        private int head;
        private int tail;

        Fraud(Probe out) {
            this.out = out;
        }

        @Override
        public void send(long id, long card, double amount, int category, long time) {
            for (; head != tail && times[head] <= time - TRAILING_MS; head = head + 1 & MASK) {
                counts[cards[head]]--;
                sums[cards[head]] -= amounts[head];
            }
            int key = (int) card;
            times[tail] = time;
            cards[tail] = key;
            amounts[tail] = amount;
            tail = tail + 1 & MASK;
            out.row(id, Workload.score(card, amount, category, ++counts[key], sums[key] += amount));
        }
    }

    private static final class Window implements Receiver {
        private final int[] counts = new int[CARDS];
        private final double[] sums = new double[CARDS];
        private final int[] touched = new int[CARDS + 1];
        private final Probe out;
        private int touchedCount;
        private long end;

        Window(Probe out) {
            this.out = out;
        }

        @Override
        public void send(long id, long card, double amount, int category, long time) {
            if (time >= end) {
                close();
                end = time - time % WINDOW_MS + WINDOW_MS;
            }
            int key = (int) card;
            touched[touchedCount] = key;
            touchedCount += counts[key]++ == 0 ? 1 : 0;
            sums[key] += amount;
        }

        private void close() {
            for (int i = 0; i < touchedCount; i++) {
                int key = touched[i];
                out.window(end, key, counts[key], sums[key]);
                counts[key] = 0;
                sums[key] = 0;
            }
            touchedCount = 0;
        }
    }
}
