package dev.gyre.samples;

import dev.gyre.StreamingQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends made-up payments at a steady rate and times their scores. A payment's time counts from when it was due, so a
 * stall of the sender is not hidden. The first third is for the JIT compiler, and is not timed.
 */
final class KafkaTraffic {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int STOLEN_EVERY = 500;
    private static final int STOLEN_PAYMENTS = 6;
    private static final int LATE_EVERY = 1000;

    private final String servers;
    private final int cards;
    private final long count;
    private final double gapNanos;

    KafkaTraffic(String servers, int cards, int perMinute, int seconds) {
        this.servers = servers;
        this.cards = cards;
        count = (long) perMinute * seconds / 60;
        gapNanos = 60e9 / perMinute;
        if (count == 0) {
            throw Arguments.refusal("--rate and --seconds leave no payment to send.");
        }
    }

    long count() {
        return count;
    }

    /** Returns a report once every score has come back. */
    String run(StreamingQuery query) throws InterruptedException {
        try (KafkaProducer<String, String> producer = producer(servers);
                KafkaConsumer<String, String> consumer = scores(servers)) {
            producer.partitionsFor(FraudSystem.PAYMENTS);
            long startNanos = System.nanoTime();
            Thread sender = new Thread(() -> send(producer, startNanos), "payments");
            sender.start();
            try {
                return report(receive(consumer, startNanos, query), System.nanoTime() - startNanos);
            } finally {
                sender.interrupt();
                sender.join();
            }
        }
    }

    static KafkaProducer<String, String> producer(String servers) {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", servers, "linger.ms", 1), new StringSerializer(), new StringSerializer());
    }

    /** Reads the topic of scores from its start. */
    static KafkaConsumer<String, String> scores(String servers) {
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", servers, "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(consumer.partitionsFor(FraudSystem.SCORES).stream()
                .map(part -> new TopicPartition(part.topic(), part.partition()))
                .toList());
        return consumer;
    }

    /** Most are everyday purchases. Some are a stolen card's burst abroad, and some arrive a quarter of an hour late. */
    static ProducerRecord<String, String> payment(long id, int cards) {
        boolean stolen = id % STOLEN_EVERY < STOLEN_PAYMENTS;
        int card = new SplittableRandom(stolen ? id - id % STOLEN_EVERY : id).nextInt(cards);
        int cents = new SplittableRandom(-id).nextInt(100, 9_000) + (stolen ? 30_000 : 0);
        Instant time = Instant.now().minusSeconds(id % LATE_EVERY == LATE_EVERY - 1 ? 900 : 0);
        String json = "{\"id\":" + id + ",\"card\":" + card + ",\"amount\":" + cents / 100.0
                + (stolen
                        ? ",\"category\":\"jewellery\",\"country\":\"BR\""
                        : ",\"category\":\"grocery\",\"country\":\"US\"")
                + ",\"ts\":\"" + time + "\"}";
        return new ProducerRecord<>(FraudSystem.PAYMENTS, Integer.toString(card), json);
    }

    private void send(KafkaProducer<String, String> producer, long startNanos) {
        for (long id = 0; id < count && !Thread.currentThread().isInterrupted(); id++) {
            LockSupport.parkNanos(dueNanos(id, startNanos) - System.nanoTime());
            var unused = producer.send(payment(id, cards));
        }
    }

    private Histogram receive(KafkaConsumer<String, String> consumer, long startNanos, StreamingQuery query) {
        Histogram nanos = new Histogram(3);
        long heardNanos = startNanos;
        for (long received = 0; received < count; ) {
            for (ConsumerRecord<String, String> score : consumer.poll(Duration.ofMillis(100))) {
                heardNanos = System.nanoTime();
                received++;
                long id = Long.parseLong(score.key());
                if (id >= count / 3) {
                    nanos.recordValue(Math.max(0, heardNanos - dueNanos(id, startNanos)));
                }
            }
            if (!query.isActive()) {
                query.awaitTermination(); // Throws what ended it.
            }
            if (System.nanoTime() - heardNanos > PATIENCE.toNanos() + gapNanos) {
                throw new IllegalStateException("Only %d of %d scores came back.".formatted(received, count));
            }
        }
        return nanos;
    }

    private long dueNanos(long id, long startNanos) {
        return startNanos + (long) (id * gapNanos);
    }

    private String report(Histogram nanos, long elapsedNanos) {
        return String.format(
                Locale.ROOT,
                "%,d scores, %,.0f a minute; topic to topic: p50 %.1f ms, p99 %.1f ms, p99.9 %.1f ms",
                count,
                count * 60e9 / elapsedNanos,
                nanos.getValueAtPercentile(50) / 1e6,
                nanos.getValueAtPercentile(99) / 1e6,
                nanos.getValueAtPercentile(99.9) / 1e6);
    }
}
