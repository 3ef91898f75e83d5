package dev.gyre.io.kafka.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.io.kafka.internal.client.Cluster;
import dev.gyre.io.kafka.internal.client.ClusterQueries;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a sink's own records from some offsets on. They are kept one by one, since a row may be missing while
 * later ones have arrived: in another partition, or after a send that was refused.
 */
final class HeldNumbers implements HeldOutput {
    private static final Duration POLL_WAIT = Duration.ofSeconds(1);

    private final Set<Stamp.Numbered> numbers = new HashSet<>();
    private final Set<Stamp.Numbered> causes = new HashSet<>();

    /** Reads the topics of these offsets to their ends. A partition that has no offset is newer, and is read whole. */
    static HeldNumbers find(Cluster cluster, Stamp stamp, Map<TopicPartition, Long> offsets, IsolationLevel isolation) {
        HeldNumbers held = new HeldNumbers();
        boolean done = offsets.isEmpty();
        while (!done) {
            done = cluster.call(() -> held.read(cluster, stamp, offsets, isolation));
        }
        return held;
    }

    /** Tells whether it got to the ends. If not, a log has changed under it or a broker has gone quiet. */
    private boolean read(Cluster cluster, Stamp stamp, Map<TopicPartition, Long> offsets, IsolationLevel isolation) {
        ClusterQueries queries = cluster.queries();
        Set<TopicPartition> partitions =
                queries.partitions(Offsets.topics(offsets)).keySet();
        Map<TopicPartition, Long> starts = queries.askOffsets(
                        partitions, partition -> OffsetSpec.earliest(), new ListOffsetsOptions())
                .get();
        Map<TopicPartition, Long> ends = new HashMap<>(
                queries.askOffsets(partitions, partition -> OffsetSpec.latest(), new ListOffsetsOptions(isolation))
                        .get());
        Map<TopicPartition, Long> from = new HashMap<>();
        ends.forEach((partition, end) -> {
            long recorded = offsets.getOrDefault(partition, 0L);
            from.put(partition, Math.max(requireNonNull(starts.get(partition)), recorded > end ? 0 : recorded));
        });
        ends.entrySet().removeIf(end -> requireNonNull(from.get(end.getKey())) >= end.getValue());
        if (ends.isEmpty()) {
            return true;
        }
        KafkaConsumer<byte[], byte[]> consumer =
                cluster.consumer(Map.of("isolation.level", isolation.toString(), "fetch.max.wait.ms", 10));
        try {
            consumer.assign(ends.keySet());
            ends.keySet().forEach(partition -> consumer.seek(partition, requireNonNull(from.get(partition))));
            return readToEnds(consumer, stamp, ends, queries);
        } catch (OffsetOutOfRangeException deletedMeanwhile) {
            return false;
        } finally {
            Cluster.close(consumer);
        }
    }

    private boolean readToEnds(
            KafkaConsumer<byte[], byte[]> consumer,
            Stamp stamp,
            Map<TopicPartition, Long> ends,
            ClusterQueries queries) {
        while (!ends.isEmpty()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_WAIT);
            records.forEach(record -> add(stamp.read(record)));
            records.nextOffsets().forEach((partition, next) -> {
                if (next.offset() >= ends.getOrDefault(partition, 0L)) {
                    ends.remove(partition);
                    consumer.pause(List.of(partition));
                }
            });
            if (records.nextOffsets().isEmpty()
                    && !queries.partitions(Offsets.topics(ends)).keySet().containsAll(ends.keySet())) {
                return false;
            }
        }
        return true;
    }

    private void add(Stamp.@Nullable Numbered number) {
        if (number != null) {
            numbers.add(number);
            causes.add(new Stamp.Numbered(number.generation(), number.position(), 0));
        }
    }

    boolean isEmpty() {
        return numbers.isEmpty();
    }

    @Override
    public boolean contains(OutputNumber number) {
        return numbers.contains(new Stamp.Numbered(number.generation(), number.position(), number.index()));
    }

    @Override
    public boolean containsCauseOf(OutputNumber number) {
        return causes.contains(new Stamp.Numbered(number.generation(), number.position(), 0));
    }

    @Override
    public void release() {
        numbers.clear();
        causes.clear();
    }
}
