package dev.gyre.benchmarks.harness;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * Drives one contender from the main thread, checks its output against {@link PlainLoop}, and prints one RESULT line. For
 * latency the loop is open: each row has a time at which it is due, and is timed from then, however late it is sent.
 */
public final class Harness {
    private static final long SECOND = 1_000_000_000L;
    /** Records sent past the last window's end, so that the watermark closes it. */
    private static final int OVERHANG = 2_000;

    private final Probe sink = Probe.SINK;
    private final Receiver input;
    private final int slack;
    private long sent;

    private Harness(Receiver input, Workload workload) {
        this.input = input;
        this.slack = workload == Workload.W ? OVERHANG : 64;
    }

    /** Arguments: variant, {@code lat} or {@code thr}, workload. Ends the JVM. */
    public static void run(Peer peer, String[] args) {
        boolean correct = false;
        try {
            boolean forLatency = args[1].equals("lat");
            Workload workload = Workload.valueOf(args[2]);
            Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
            Harness harness = new Harness(peer.start(workload, args[0], forLatency, scratch), workload);
            harness.send(workload == Workload.W ? Workload.WINDOW_MS + OVERHANG : OVERHANG);
            harness.drain();
            long firstOutput = Probe.SINK.firstOutputMillis
                    - Long.getLong(
                            "launched", ManagementFactory.getRuntimeMXBean().getStartTime());
            String figures = forLatency ? harness.latency() : harness.throughput();
            long checkpoints = peer.checkpoints();
            correct = harness.verify(workload);
            System.out.printf(
                    "RESULT %s %s first_output_ms=%d checkpoints=%d checksum=%s%n",
                    String.join(" ", args), figures, firstOutput, checkpoints, correct ? "ok" : "WRONG");
        } catch (Throwable e) {
            e.printStackTrace(System.err);
        }
        Runtime.getRuntime().halt(correct ? 0 : 1);
    }

    private String latency() throws InterruptedException {
        long rate = Long.getLong("rate", 100_000);
        long period = SECOND / rate;
        long firstTimed = sent + rate * Long.getLong("warmup", 10);
        long end = firstTimed + rate * Long.getLong("measure", 15);
        Histogram lateness = new Histogram(120 * SECOND, 3);
        long origin = System.nanoTime() + SECOND / 100 - sent * period;
        sink.time(firstTimed, origin, period);
        while (sent < end) {
            sendWhenDue(origin + sent * period, lateness, firstTimed);
        }
        drain();
        return String.format(
                Locale.ROOT,
                "rate=%d %s sender_late_p99=%.1f curve=%s",
                rate,
                Percentiles.summary(sink.latency),
                lateness.getValueAtPercentile(99) / 1e3,
                Percentiles.curve(sink.latency));
    }

    private void sendWhenDue(long due, Histogram lateness, long firstTimed) {
        long now;
        while ((now = System.nanoTime()) < due) {
            Thread.onSpinWait();
        }
        send(1);
        lateness.recordValueWithCount(now - due, sent > firstTimed ? 1 : 0);
    }

    private String throughput() throws InterruptedException {
        flood(Long.getLong("warmup", 5));
        Map<Long, Long> before = allocatedByThread();
        long firstId = sent;
        long start = System.nanoTime();
        long end = flood(Long.getLong("measure", 5));
        double records = sent - firstId;
        long bytes = allocatedByThread().entrySet().stream()
                .mapToLong(e -> Math.max(0, e.getValue() - before.getOrDefault(e.getKey(), 0L)))
                .sum();
        return String.format(
                Locale.ROOT,
                "records_per_s=%.0f bytes_per_record=%.1f",
                records * SECOND / (end - start),
                bytes / records);
    }

    /** Sends whole windows as fast as the peer takes them; returns the time of the last output. */
    private long flood(long seconds) throws InterruptedException {
        long deadline = System.nanoTime() + seconds * SECOND;
        while (System.nanoTime() < deadline) {
            send(Workload.WINDOW_MS);
        }
        return drain();
    }

    private void send(int count) {
        Workload.generate(sent, sent + count, input);
        sent += count;
    }

    /** Waits until the sink has caught up and gone quiet; returns the time of its last output. */
    private long drain() throws InterruptedException {
        long lastChange = System.nanoTime();
        long seen = sink.count();
        for (int quiet = 0; quiet < 100 || sink.progress() < sent - slack; quiet++) {
            Thread.sleep(2);
            if (sink.count() != seen) {
                seen = sink.count();
                lastChange = System.nanoTime();
                quiet = 0;
            } else if (System.nanoTime() - lastChange > 40 * SECOND) {
                throw new IllegalStateException("stalled at " + sink.progress() + " of " + sent);
            }
        }
        return lastChange;
    }

    private boolean verify(Workload workload) {
        long count = sink.count();
        long checksum = sink.checksum();
        Probe expected = new Probe();
        Receiver reference = PlainLoop.of(workload, expected);
        for (long id = 0; id < sent; id += OVERHANG) {
            Workload.generate(id, Math.min(sent, id + OVERHANG), reference);
        }
        System.err.printf("%d rows, expected %d%n", count, expected.count());
        return count == expected.count() && checksum == expected.checksum();
    }

    private static Map<Long, Long> allocatedByThread() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Map<Long, Long> bytes = new HashMap<>();
        for (long id : threads.getAllThreadIds()) {
            bytes.put(id, threads.getThreadAllocatedBytes(id));
        }
        return bytes;
    }
}
