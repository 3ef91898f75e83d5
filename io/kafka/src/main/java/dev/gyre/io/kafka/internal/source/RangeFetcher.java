package dev.gyre.io.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.io.kafka.internal.client.Cluster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Fetches ranges that are known to exist, one partition at a time: for batches, micro-batches and replays. What a fetch
 * brings beyond its range is kept for the next.
 */
final class RangeFetcher implements AutoCloseable {
    private static final Duration QUIET = Duration.ofSeconds(1);

    /** A fetch that waited at the end of one partition would hold up the next partition on that connection. */
    private static final int FETCH_WAIT_MILLIS = 2;

    private final Cluster cluster;
    private final Surveyor surveyor;
    private final DataLoss loss;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Buffer> buffers = new HashMap<>();
    private @Nullable TopicPartition resumed;

    RangeFetcher(Cluster cluster, Surveyor surveyor, SourceOptions options) {
        this.cluster = cluster;
        this.surveyor = surveyor;
        loss = new DataLoss(options.failOnDataLoss());
        consumer = cluster.consumer(
                Map.of("isolation.level", options.isolation().toString(), "fetch.max.wait.ms", FETCH_WAIT_MILLIS));
    }

    /** Gives the records of a range one by one, and then null. */
    Supplier<@Nullable ConsumerRecord<byte[], byte[]>> open(Range range) {
        Range held = surveyor.latest().of(range.partition());
        boolean same = held != null && held.topicId().equals(range.topicId());
        if (range.from() >= range.to() || !(same || loss.checkExists(range, look(range)))) {
            return () -> null;
        }
        Buffer buffer = buffers.computeIfAbsent(range.partition(), partition -> new Buffer());
        if (range.from() < buffer.from
                || range.from() > buffer.to
                || !range.topicId().equals(buffer.topicId)) {
            buffer.topicId = range.topicId();
            buffer.moveTo(range.from());
        }
        return () -> next(range, buffer);
    }

    private @Nullable ConsumerRecord<byte[], byte[]> next(Range range, Buffer buffer) {
        while (true) {
            ConsumerRecord<byte[], byte[]> record = buffer.records.peekFirst();
            if ((record == null ? buffer.to : record.offset()) >= range.to()) {
                return null;
            }
            if (record == null) {
                fill(range, buffer);
            } else {
                buffer.from = buffer.records.removeFirst().offset() + 1;
                if (record.offset() >= range.from()) {
                    return record;
                }
            }
        }
    }

    private void fill(Range range, Buffer buffer) {
        try {
            ConsumerRecords<byte[], byte[]> fetched = poll(range.partition(), buffer);
            OffsetAndMetadata next = fetched.nextOffsets().get(range.partition());
            if (next != null) {
                buffer.records.addAll(fetched.records(range.partition()));
                buffer.to = next.offset();
                return;
            }
        } catch (OffsetOutOfRangeException e) {
            buffer.sought = false;
        } catch (KafkaException e) {
            throw cluster.failure(e);
        }
        skipWhatIsLost(range.startingAt(buffer.to), buffer);
    }

    private ConsumerRecords<byte[], byte[]> poll(TopicPartition partition, Buffer buffer) {
        if (!partition.equals(resumed)) {
            if (!consumer.assignment().contains(partition)) {
                assignAlso(partition);
                buffer.sought = false;
            }
            if (resumed != null && consumer.assignment().contains(resumed)) {
                consumer.pause(List.of(resumed));
            }
            consumer.resume(List.of(partition));
            resumed = partition;
        }
        if (!buffer.sought) {
            consumer.seek(partition, buffer.to);
            buffer.sought = true;
        }
        return consumer.poll(QUIET);
    }

    /** Also lets go of the partitions that are gone. */
    private void assignAlso(TopicPartition partition) {
        buffers.keySet()
                .removeIf(other -> !other.equals(partition) && surveyor.latest().of(other) == null);
        Set<TopicPartition> assigned = new HashSet<>(consumer.assignment());
        assigned.retainAll(buffers.keySet());
        assigned.add(partition);
        consumer.assign(assigned);
    }

    /** Nothing came. This waits for brokers that are down, and then learns whether the rest is still there. */
    private void skipWhatIsLost(Range rest, Buffer buffer) {
        Range held = look(rest);
        if (!loss.checkExists(rest, held)) {
            buffer.moveTo(rest.to());
        } else if (rest.from() < requireNonNull(held).from()) {
            buffer.moveTo(loss.checkStart(rest.from(), held));
        } else if (rest.from() >= held.to()) {
            loss.checkEnd(rest.partition(), rest.to(), held.to());
            buffer.moveTo(rest.to());
        }
    }

    private @Nullable Range look(Range range) {
        return surveyor.fresh(survey -> survey.of(range.partition()) != null).of(range.partition());
    }

    @Override
    public void close() {
        Cluster.close(consumer);
    }

    /** All the records of one partition from one offset up to another. */
    private static final class Buffer {
        final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();

        @Nullable
        Uuid topicId;

        long from;
        long to;

        /** Whether the consumer stands at the end of the buffer. */
        boolean sought;

        void moveTo(long offset) {
            records.clear();
            from = offset;
            to = offset;
            sought = false;
        }
    }
}
