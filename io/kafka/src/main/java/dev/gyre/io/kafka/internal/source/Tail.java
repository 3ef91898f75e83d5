package dev.gyre.io.kafka.internal.source;

import dev.gyre.connector.Split;
import dev.gyre.io.kafka.internal.client.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Follows all partitions at once, for the continuous trigger. Its fetches wait on the brokers, so a record arrives
 * without being asked for. Each partition's part of a fetch becomes a split, whose records are kept until it is read.
 */
final class Tail implements AutoCloseable {
    private final Cluster cluster;
    private final Positions positions;
    private final DataLoss loss;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<Split, List<ConsumerRecord<byte[], byte[]>>> unread = new HashMap<>();
    private boolean aligned;
    private boolean assigned;
    private boolean outOfRange;

    Tail(Cluster cluster, Positions positions, SourceOptions options) {
        this.cluster = cluster;
        this.positions = positions;
        loss = new DataLoss(options.failOnDataLoss());
        consumer =
                cluster.consumer(Map.of("isolation.level", options.isolation().toString()));
    }

    /** The positions have been changed by another hand. */
    void realign() {
        aligned = false;
    }

    /** Whether a position has been found outside its log since this was last asked. A survey will tell which way. */
    boolean takeOutOfRange() {
        boolean was = outOfRange;
        outOfRange = false;
        return was;
    }

    List<Split> poll(Duration timeout) {
        try {
            if (!aligned) {
                align();
            }
            if (assigned) {
                return splitsOf(consumer.poll(timeout));
            }
            LockSupport.parkNanos(timeout.toNanos());
            return List.of();
        } catch (LogTruncationException e) {
            realign();
            outOfRange = true;
            return e.divergentOffsets().entrySet().stream()
                    .map(end -> cutBack(end.getKey(), end.getValue().offset()))
                    .toList();
        } catch (OffsetOutOfRangeException e) {
            realign();
            outOfRange = true;
            return List.of();
        } catch (KafkaException e) {
            throw cluster.failure(e);
        }
    }

    private Split cutBack(TopicPartition partition, long end) {
        Range last = positions.of(partition);
        long next = loss.checkEnd(partition, last.to(), end);
        return positions.take(new Range(partition, last.topicId(), next, next));
    }

    private void align() {
        List<Range> open = positions.inOrder().stream()
                .filter(range -> range.to() < positions.limit(range.partition()))
                .toList();
        consumer.assign(open.stream().map(Range::partition).toList());
        open.forEach(range -> consumer.seek(range.partition(), range.to()));
        assigned = !open.isEmpty();
        aligned = true;
    }

    /** A partition may move on without a record, past a marker or an aborted transaction. */
    private List<Split> splitsOf(ConsumerRecords<byte[], byte[]> fetched) {
        List<Split> splits = new ArrayList<>(1);
        fetched.nextOffsets().forEach((partition, next) -> {
            long limit = positions.limit(partition);
            Range range = positions.of(partition).then(Math.min(next.offset(), limit));
            List<ConsumerRecord<byte[], byte[]>> records = fetched.records(partition);
            if (next.offset() >= limit) {
                records = records.stream()
                        .filter(record -> record.offset() < limit)
                        .toList();
                consumer.pause(List.of(partition));
            }
            if (range.to() > range.from()) {
                Split split = positions.take(range);
                unread.put(split, records);
                splits.add(split);
            }
        });
        return splits;
    }

    /** The records of a split that it gave, the first time that they are asked for. */
    @Nullable
    List<ConsumerRecord<byte[], byte[]>> takeRecords(Split split) {
        return unread.remove(split);
    }

    @Override
    public void close() {
        Cluster.close(consumer);
    }
}
