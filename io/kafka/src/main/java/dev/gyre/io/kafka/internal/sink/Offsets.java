package dev.gyre.io.kafka.internal.sink;

import dev.gyre.io.kafka.internal.client.Cluster;
import dev.gyre.io.kafka.internal.client.ClusterQueries;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Where a sink's next records will land, or earlier. A recovery reads on from there, so a topic's offsets are durable
 * before its first record is sent: in an epoch, or else, for a topic that a row names, in a consumer group.
 */
final class Offsets {
    private static final int REFRESH_MILLIS = 1000;

    private final Cluster cluster;
    private final String group;
    private final Map<TopicPartition, Long> offsets = new HashMap<>();
    private final Set<String> durable = new HashSet<>();

    Offsets(Cluster cluster, String group, Map<TopicPartition, Long> committed) {
        this.cluster = cluster;
        this.group = group;
        offsets.putAll(committed);
        durable.addAll(topics(committed));
    }

    static Set<String> topics(Map<TopicPartition, Long> offsets) {
        return offsets.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
    }

    /** The ends of all partitions of some topics. */
    static Map<TopicPartition, Long> ends(Cluster cluster, Collection<String> topics) {
        return cluster.call(() ->
                cluster.queries().ends(cluster.queries().partitions(topics).keySet()));
    }

    Map<TopicPartition, Long> current() {
        return Map.copyOf(offsets);
    }

    boolean covers(String topic) {
        return durable.contains(topic);
    }

    /** Adds the topics that were first written after the last epoch. */
    void recallGroup() {
        Map<TopicPartition, Long> stored = cluster.call(() -> {
            try {
                return cluster.queries().groupOffsets(group);
            } catch (GroupAuthorizationException neverWritten) {
                return Map.of();
            }
        });
        stored.forEach((partition, offset) -> {
            if (!covers(partition.topic())) {
                offsets.put(partition, offset);
            }
        });
        durable.addAll(topics(stored));
    }

    /** Has a topic in the next epoch. */
    void include(String topic) {
        if (!topics(offsets).contains(topic)) {
            offsets.putAll(ends(cluster, List.of(topic)));
        }
    }

    void onCommitted(Map<TopicPartition, Long> committed) {
        durable.addAll(topics(committed));
    }

    /** Precedes each send. */
    void secure(String topic) {
        if (!covers(topic)) {
            Map<TopicPartition, Long> ends = ends(cluster, List.of(topic));
            cluster.call(() -> {
                cluster.queries().storeGroupOffsets(group, ends);
                return ends;
            });
            offsets.putAll(ends);
            durable.add(topic);
        }
    }

    /** Moves to the ends. Older offsets only make a recovery read more, so a partition that does not answer is let be. */
    void advance() {
        ClusterQueries queries = cluster.queries();
        try {
            Set<TopicPartition> partitions =
                    cluster.call(() -> queries.partitions(topics(offsets))).keySet();
            offsets.putAll(queries.askOffsets(
                            partitions,
                            partition -> OffsetSpec.latest(),
                            new ListOffsetsOptions().timeoutMs(REFRESH_MILLIS))
                    .get());
        } catch (RetriableException passing) {
            // The next epoch tries again.
        } catch (KafkaException e) {
            throw cluster.failure(e);
        }
    }
}
