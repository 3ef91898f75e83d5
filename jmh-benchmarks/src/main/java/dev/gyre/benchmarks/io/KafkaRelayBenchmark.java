package dev.gyre.benchmarks.io;

import dev.gyre.Gyre;
import dev.gyre.Trigger;
import dev.gyre.kafka.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.agrona.IoUtil;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Compares Kafka to Kafka under the continuous trigger with a bare consume-and-produce loop. One record at a time goes
 * through each by turns, so that both meet the same broker, compiler and noise. It is timed from its send to the first
 * topic until it is read from the second. The arguments are the seconds of warm-up and of measurement.
 */
public final class KafkaRelayBenchmark {
    private static final Duration POLL_WAIT = Duration.ofMillis(50);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int WARM_UP_BURST = 20;
    private static final byte[] VALUE = new byte[100];

    private KafkaRelayBenchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        long warmUpSeconds = arguments.length > 0 ? Long.parseLong(arguments[0]) : 30;
        long measuredSeconds = arguments.length > 1 ? Long.parseLong(arguments[1]) : 20;
        Path folder = Files.createTempDirectory("relay");
        try (LocalKafka kafka = LocalKafka.start(folder.resolve("kafka"));
                Gyre gyre = Gyre.create();
                Probe bare = new Probe(kafka, "bare");
                Probe query = new Probe(kafka, "gyre")) {
            Thread loop = new Thread(() -> relay(kafka, bare));
            loop.start();
            startQuery(gyre, kafka, query, folder);
            run(warmUpSeconds, WARM_UP_BURST, bare, query);
            run(measuredSeconds, 1, bare, query);
            loop.interrupt();
            loop.join();
            System.out.printf(
                    Locale.ROOT,
                    "%s%n%s%nratio of the medians %.3f%n",
                    bare,
                    query,
                    query.micros(50) / bare.micros(50));
        } finally {
            IoUtil.delete(folder.toFile(), true);
        }
    }

    private static void run(long seconds, int burst, Probe... probes) {
        Stream.of(probes).forEach(probe -> probe.nanos.reset());
        for (long start = System.nanoTime(); System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds); ) {
            for (Probe probe : probes) {
                probe.time(burst);
                if (burst == 1) {
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
        }
    }

    private static void startQuery(Gyre gyre, LocalKafka kafka, Probe probe, Path folder) {
        Map<String, String> brokers = Map.of("kafka.bootstrap.servers", kafka.bootstrapServers());
        gyre.readStream()
                .format("kafka")
                .options(brokers)
                .option("subscribe", probe.in)
                .load()
                .select("key", "value")
                .writeStream()
                .format("kafka")
                .options(brokers)
                .option("topic", probe.out)
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .trigger(Trigger.continuous("1 second"))
                .start();
    }

    private static void relay(LocalKafka kafka, Probe probe) {
        try (KafkaConsumer<byte[], byte[]> consumer = consumer(kafka, probe.in);
                KafkaProducer<byte[], byte[]> producer = producer(kafka)) {
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL_WAIT)) {
                    var unused = producer.send(new ProducerRecord<>(probe.out, record.key(), record.value()));
                }
            }
        } catch (InterruptException stopped) {
            // The measurement is over.
        }
    }

    private static KafkaProducer<byte[], byte[]> producer(LocalKafka kafka) {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers(), "linger.ms", 0),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    private static KafkaConsumer<byte[], byte[]> consumer(LocalKafka kafka, String topic) {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers(), "auto.offset.reset", "earliest"),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
        return consumer;
    }

    /** The two topics of one relay, and the times of the records that have gone through it. */
    private static final class Probe implements AutoCloseable {
        final String name;
        final String in;
        final String out;
        final Histogram nanos = new Histogram(3);
        final KafkaProducer<byte[], byte[]> producer;
        final KafkaConsumer<byte[], byte[]> consumer;

        Probe(LocalKafka kafka, String name) {
            this.name = name;
            in = name + "-in";
            out = name + "-out";
            kafka.createTopic(in, 1);
            kafka.createTopic(out, 1);
            producer = producer(kafka);
            consumer = consumer(kafka, out);
        }

        void time(int records) {
            long start = System.nanoTime();
            for (int i = 0; i < records; i++) {
                var unused = producer.send(new ProducerRecord<>(in, VALUE));
            }
            int arrived = 0;
            while (arrived < records) {
                arrived += consumer.poll(POLL_WAIT).count();
            }
            nanos.recordValue(System.nanoTime() - start);
        }

        double micros(double percentile) {
            return nanos.getValueAtPercentile(percentile) / 1e3;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%s: %d records, p50 %.0f us, p90 %.0f us, p99 %.0f us",
                    name,
                    nanos.getTotalCount(),
                    micros(50),
                    micros(90),
                    micros(99));
        }

        @Override
        public void close() {
            producer.close();
            consumer.close();
        }
    }
}
