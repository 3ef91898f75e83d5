package dev.gyre.io.kafka.internal.source;

import dev.gyre.connector.Split;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * Some offsets of one partition: the first, and the one after the last. The topic's id tells it from a later topic of
 * the same name.
 *
 * <pre>
 * key     TOPIC-PARTITION
 * extent  FROM..TO@TOPIC_ID
 * </pre>
 */
record Range(TopicPartition partition, Uuid topicId, long from, long to) {
    static Range of(Split split) {
        String extent = split.extent();
        int dots = extent.indexOf("..");
        int at = extent.indexOf('@');
        return new Range(
                partitionOf(split),
                Uuid.fromString(extent.substring(at + 1)),
                Long.parseLong(extent, 0, dots, 10),
                Long.parseLong(extent, dots + 2, at, 10));
    }

    static TopicPartition partitionOf(Split split) {
        int dash = split.key().lastIndexOf('-');
        return new TopicPartition(
                split.key().substring(0, dash), Integer.parseInt(split.key().substring(dash + 1)));
    }

    Split split() {
        return new Split(partition.toString(), from + ".." + to + "@" + topicId);
    }

    /** The range that follows this one. */
    Range then(long end) {
        return new Range(partition, topicId, to, end);
    }

    Range startingAt(long offset) {
        return new Range(partition, topicId, offset, Math.max(offset, to));
    }
}
