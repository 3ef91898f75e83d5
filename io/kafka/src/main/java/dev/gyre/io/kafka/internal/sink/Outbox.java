package dev.gyre.io.kafka.internal.sink;

import dev.gyre.io.kafka.internal.client.Cluster;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** A producer, and what has become of its sends. The answers come on the producer's thread. */
final class Outbox implements AutoCloseable {
    private static final Duration CLOSING_WAIT = Duration.ofSeconds(1);

    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicLong unanswered = new AtomicLong();
    private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
    private final Callback callback = this::onAnswer;
    private volatile long progressNanos;

    Outbox(KafkaProducer<byte[], byte[]> producer) {
        this.producer = producer;
    }

    KafkaProducer<byte[], byte[]> producer() {
        return producer;
    }

    /** Waits only for room in the producer's buffer. */
    void send(ProducerRecord<byte[], byte[]> record) {
        if (unanswered.get() == 0) {
            progressNanos = System.nanoTime();
        }
        unanswered.incrementAndGet();
        var unused = producer.send(record, callback);
    }

    private void onAnswer(RecordMetadata written, @Nullable Exception failure) {
        if (failure != null) {
            refusal.compareAndSet(null, failure);
        }
        progressNanos = System.nanoTime();
        unanswered.decrementAndGet();
    }

    /** Why the first send that failed did, or null. Later ones may have arrived all the same. */
    @Nullable
    Exception refusal() {
        return refusal.get();
    }

    /** Any thread may ask. */
    @Nullable
    String trouble() {
        return unanswered.get() <= 0 ? null : Cluster.silence(progressNanos, Cluster.SILENCE_NANOS);
    }

    /** Lets what is on its way arrive, if that is quick, so that the next start finds it. */
    @Override
    public void close() {
        producer.close(CLOSING_WAIT);
    }
}
