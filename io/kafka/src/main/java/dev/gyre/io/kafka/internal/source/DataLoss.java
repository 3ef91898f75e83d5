package dev.gyre.io.kafka.internal.source;

import dev.gyre.api.GyreException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what is lost, and fails or warns. A gap in the offsets is no loss: compaction, aborted transactions and the
 * markers of transactions all leave gaps. Only offsets outside the log are.
 */
record DataLoss(boolean fatal) {
    private static final Logger LOG = LoggerFactory.getLogger(DataLoss.class);

    /** Whether the partition is still the one that a range is of. */
    boolean checkExists(Range wanted, @Nullable Range held) {
        if (held != null && held.topicId().equals(wanted.topicId())) {
            return true;
        }
        report(
                "PARTITIONS_DELETED",
                "%s has been deleted%s, with whatever it held from offset %d on."
                        .formatted(wanted.partition(), held == null ? "" : " and created again", wanted.from()));
        return false;
    }

    /** The first offset from the wanted one on that has not been deleted. */
    long checkStart(long wanted, Range held) {
        if (wanted < held.from()) {
            report(
                    "COULD_NOT_READ_OFFSET_RANGE",
                    "The offsets %d to %d of %s were deleted before they were read, as by the topic's retention."
                            .formatted(wanted, held.from() - 1, held.partition()));
        }
        return Math.max(wanted, held.from());
    }

    /** The wanted offset, or the end of the log if that comes first. */
    long checkEnd(TopicPartition partition, long wanted, long end) {
        if (wanted > end) {
            report(
                    "PARTITION_OFFSET_CHANGED",
                    "The offsets %d to %d of %s are not in its log. Was it cut short by an unclean change of leader, or is an offset in the options too high?"
                            .formatted(end, wanted - 1, partition));
        }
        return Math.min(wanted, end);
    }

    private void report(String kind, String what) {
        if (fatal) {
            throw new GyreException(
                    "KAFKA_DATA_LOSS." + kind, what + " To go on without them, set failOnDataLoss to false.");
        }
        LOG.warn("{} The query goes on, since failOnDataLoss is false.", what);
    }
}
