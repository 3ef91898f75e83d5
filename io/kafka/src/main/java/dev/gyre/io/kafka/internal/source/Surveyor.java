package dev.gyre.io.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.io.kafka.internal.client.Cluster;
import dev.gyre.io.kafka.internal.client.ClusterQueries;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a recent survey. A stream has a thread that takes one every second, so that the lag, new partitions and silent
 * brokers are noticed while the source's own thread waits for records, or for room.
 */
final class Surveyor implements AutoCloseable {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Cluster cluster;
    private final SourceOptions options;
    private final AtomicReference<Survey> latest;
    private final ScheduledExecutorService background = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "gyre-kafka-survey");
        thread.setDaemon(true);
        return thread;
    });
    private volatile long answeredNanos;
    private volatile @Nullable KafkaException refusal;

    Surveyor(Cluster cluster, SourceOptions options) {
        this.cluster = cluster;
        this.options = options;
        latest = new AtomicReference<>(cluster.call(() -> Survey.take(cluster.queries(), options)));
        answeredNanos = System.nanoTime();
        if (options.streaming()) {
            var unused =
                    background.scheduleWithFixedDelay(this::refresh, PERIOD_NANOS, PERIOD_NANOS, TimeUnit.NANOSECONDS);
        }
    }

    /** Any thread may ask. */
    Survey latest() {
        return requireNonNull(latest.get());
    }

    /** Whether the last survey in the background failed in a way that will not pass. A fresh one will say how. */
    boolean refused() {
        return refusal != null;
    }

    /** A survey that begins now. If it is not complete, that has been so for a while. */
    Survey fresh(Predicate<Survey> complete) {
        return cluster.call(() -> ClusterQueries.settled(this::take, complete));
    }

    private Survey take() {
        Survey survey = Survey.take(cluster.queries(), options);
        latest.accumulateAndGet(survey, (old, taken) -> taken.begunNanos() - old.begunNanos() > 0 ? taken : old);
        answeredNanos = System.nanoTime();
        refusal = null;
        return survey;
    }

    private void refresh() {
        try {
            take();
        } catch (RetriableException passing) {
            // The silence shows as trouble.
        } catch (KafkaException e) {
            refusal = e;
        }
    }

    /** Any thread may ask. */
    @Nullable
    String trouble() {
        return Cluster.silence(answeredNanos, PERIOD_NANOS + Cluster.SILENCE_NANOS);
    }

    @Override
    public void close() {
        background.shutdownNow();
    }
}
