package dev.gyre.io.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.GyreException;
import dev.gyre.io.kafka.internal.client.Cluster;
import dev.gyre.io.kafka.internal.client.ClusterQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks each record against its topic before it is sent. The producer would wait for ever for a topic or partition
 * that is not there, and a record that is refused after its epoch is committed would be refused at every restart.
 */
final class Topics {
    private static final Logger LOG = LoggerFactory.getLogger(Topics.class);

    /** What a batch of one record takes besides its key, value and headers, at most. */
    private static final int RECORD_OVERHEAD_BYTES = 100;

    private static final int HEADER_OVERHEAD_BYTES = 10;

    private final Cluster cluster;
    private final SinkOptions options;
    private final Map<String, Topic> known = new HashMap<>();

    private record Topic(int partitions, boolean compacted, long maxBytes) {}

    Topics(Cluster cluster, SinkOptions options) {
        this.cluster = cluster;
        this.options = options;
    }

    void require(String name) {
        known.computeIfAbsent(name, unknown -> look(name, 0));
    }

    void check(ProducerRecord<byte[], byte[]> record) {
        int partition = record.partition() == null ? 0 : record.partition();
        Topic topic = known.get(record.topic());
        if (topic == null || partition >= topic.partitions) {
            topic = look(record.topic(), partition);
            known.put(record.topic(), topic);
        }
        if (topic.compacted && record.key() == null) {
            throw new GyreException(
                    "KAFKA_SEND_REFUSED",
                    "The topic %s is compacted, so every row needs a key.".formatted(record.topic()));
        }
        if (options.transactions() && bytes(record) > topic.maxBytes) {
            throw new GyreException(
                    "KAFKA_SEND_REFUSED",
                    "A record of about %d bytes for %s is over the limit of %d. Raise kafka.max.request.size and the topic's max.message.bytes."
                            .formatted(bytes(record), record.topic(), topic.maxBytes));
        }
    }

    static long bytes(ProducerRecord<byte[], byte[]> record) {
        long bytes = RECORD_OVERHEAD_BYTES + length(record.key()) + length(record.value());
        for (Header header : record.headers()) {
            bytes += HEADER_OVERHEAD_BYTES + header.key().getBytes(UTF_8).length + length(header.value());
        }
        return bytes;
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private Topic look(String name, int partition) {
        int partitions = cluster.call(() -> ClusterQueries.settled(() -> count(name), count -> partition < count));
        if (partitions == 0) {
            throw new GyreException(
                    "KAFKA_TOPIC_NOT_FOUND", "Kafka has no %s. Check the name, or create the topic.".formatted(name));
        }
        if (partition >= partitions) {
            throw new GyreException(
                    "KAFKA_PARTITION_NOT_FOUND",
                    "A row has the partition %d, but those of %s end at %d."
                            .formatted(partition, name, partitions - 1));
        }
        Config settings = cluster.call(() -> cluster.queries().settings(name));
        boolean compacted = settings != null && ClusterQueries.isCompacted(settings);
        if (settings == null && options.readsBack()) {
            LOG.warn(
                    "The settings of {} cannot be read. If it is compacted, set the option transactions to true.",
                    name);
        }
        if (compacted && options.readsBack()) {
            throw new GyreException(
                    "KAFKA_COMPACTED_TOPIC",
                    "The topic %s is compacted, so a recovery could not see which rows it has had. Set the option transactions to true."
                            .formatted(name));
        }
        return new Topic(partitions, compacted, maxBytes(settings));
    }

    /** Asking as a client does makes the topic, where the brokers create topics on demand. */
    private int count(String name) {
        int partitions = cluster.queries().partitions(List.of(name)).size();
        if (partitions == 0) {
            KafkaConsumer<byte[], byte[]> asker = cluster.consumer(Map.of("allow.auto.create.topics", true));
            try {
                asker.partitionsFor(name);
            } finally {
                Cluster.close(asker);
            }
        }
        return partitions;
    }

    /** The topic's limit is on compressed bytes, so it can be checked here only without compression. */
    private long maxBytes(@Nullable Config settings) {
        ConfigEntry ofTopic = settings == null ? null : settings.get("max.message.bytes");
        long ofClient = options.client().number("max.request.size", 1 << 20);
        return ofTopic == null
                        || !options.client().get("compression.type", "none").equals("none")
                ? ofClient
                : Math.min(ofClient, Long.parseLong(ofTopic.value()));
    }
}
