package dev.gyre.io.internal.socket;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.row.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes lines off a connection on a thread of its own, so that each has the time of its arrival. Once it holds
 * {@link #HELD_BYTES} it stops reading, and TCP makes the server wait.
 */
final class LineReceiver implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(LineReceiver.class);
    private static final int READ_BYTES = 64 << 10;
    private static final int HELD_BYTES = 32 << 20;
    private static final int ARRIVAL_OVERHEAD_BYTES = 64;

    /**
     * Whole lines, each with its line feed.
     *
     * @param oversized whether this stands for one line that was too long to keep
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Arrival(byte[] lines, long timeMicros, boolean oversized) {
        private int weight() {
            return (int) Math.min(HELD_BYTES, (long) lines.length + ARRIVAL_OVERHEAD_BYTES);
        }
    }

    private final String address;
    private final InputStream in;
    private final int maxLineBytes;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(HELD_BYTES);
    private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
    private boolean discarding;
    private volatile @Nullable IOException failure;

    LineReceiver(String address, InputStream in, int maxLineBytes) {
        this.address = address;
        this.in = in;
        this.maxLineBytes = maxLineBytes;
    }

    @Override
    public void run() {
        byte[] buffer = new byte[READ_BYTES];
        try {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                receive(buffer, count);
            }
            if (unfinished.size() > 0) {
                receive(new byte[] {'\n'}, 1);
            }
            LOG.warn("{} has closed the connection. No more lines come until the query is started again.", address);
        } catch (IOException e) {
            failure = e;
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void receive(byte[] bytes, int count) throws InterruptedException {
        int from = 0;
        while (discarding && from < count) {
            discarding = bytes[from++] != '\n';
        }
        int end = count;
        while (end > from && bytes[end - 1] != '\n') {
            end--;
        }
        if (end > from) {
            unfinished.write(bytes, from, end - from);
            handOver(unfinished.toByteArray(), false);
        }
        unfinished.write(bytes, end, count - end);
        if (unfinished.size() > maxLineBytes) {
            discarding = true;
            handOver(new byte[0], true);
        }
    }

    private void handOver(byte[] lines, boolean oversized) throws InterruptedException {
        Arrival arrival = new Arrival(lines, Values.micros(Instant.now()), oversized);
        unfinished.reset();
        room.acquire(arrival.weight());
        arrivals.add(arrival);
    }

    /** All that has arrived, as soon as there is any. A broken connection is thrown after its last lines. */
    List<Arrival> take(Duration timeout) throws InterruptedException {
        IOException broken = failure;
        Arrival first = arrivals.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        if (first == null) {
            if (broken != null) {
                throw new GyreException(
                        "CONNECTION_FAILED",
                        "The connection to %s broke: %s".formatted(address, broken.getMessage()),
                        broken);
            }
            return List.of();
        }
        List<Arrival> taken = new ArrayList<>(List.of(first));
        arrivals.drainTo(taken);
        taken.forEach(arrival -> room.release(arrival.weight()));
        return taken;
    }
}
