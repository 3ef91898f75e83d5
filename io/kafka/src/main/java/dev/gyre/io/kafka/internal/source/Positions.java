package dev.gyre.io.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.connector.Split;
import dev.gyre.io.kafka.internal.client.ClusterQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far each partition has been handed out as splits. One thread changes it, and any may ask for the lag. */
final class Positions {
    private final DataLoss loss;
    private final Map<TopicPartition, Range> last = new ConcurrentHashMap<>();

    /** Where a bounded run ends. */
    private @Nullable Map<TopicPartition, Long> limits;

    Positions(DataLoss loss) {
        this.loss = loss;
    }

    Set<TopicPartition> partitions() {
        return last.keySet();
    }

    /** The last range of a partition, which ends where the next begins. */
    Range of(TopicPartition partition) {
        return requireNonNull(last.get(partition));
    }

    List<Range> inOrder() {
        return last.keySet().stream().sorted(ClusterQueries.ORDER).map(this::of).toList();
    }

    Split take(Range range) {
        last.put(range.partition(), range);
        return range.split();
    }

    void limitTo(Map<TopicPartition, Long> ends) {
        limits = ends;
    }

    /** The offset at which a partition ends for this run. */
    long limit(TopicPartition partition) {
        return limits == null ? Long.MAX_VALUE : limits.getOrDefault(partition, 0L);
    }

    /**
     * Follows the partitions that have come, gone or lost records, and gives the splits that record it.
     *
     * @param fresh whether the survey began after the last fetch, so that its ends can be held against the positions
     */
    List<Split> reconcile(Survey survey, boolean fresh) {
        List<Split> changes = new ArrayList<>();
        for (Range range : inOrder()) {
            if (!loss.checkExists(range.startingAt(range.to()), survey.of(range.partition()))) {
                last.remove(range.partition());
                changes.add(new Split(range.partition().toString(), ""));
            }
        }
        survey.partitions().forEach((partition, held) -> {
            Range known = last.get(partition);
            if (known != null || limits == null) {
                // A partition that has appeared is read from its very first offset.
                long next = loss.checkStart(known == null ? 0 : known.to(), held);
                next = fresh ? loss.checkEnd(partition, next, held.to()) : next;
                if (known == null || next != known.to()) {
                    changes.add(take(new Range(partition, held.topicId(), next, next)));
                }
            }
        });
        return changes;
    }

    /** How many offsets of a partition this run has yet to take. */
    long backlog(Range range, Survey survey) {
        Range held = survey.of(range.partition());
        return held == null ? 0 : Math.max(0, Math.min(held.to(), limit(range.partition())) - range.to());
    }

    /** Takes the backlog or, as Spark does, each partition's share of so many offsets and at least one. */
    List<Split> takeBacklog(Survey survey, long mostOffsets) {
        List<Range> ranges = inOrder();
        double total =
                ranges.stream().mapToLong(range -> backlog(range, survey)).sum();
        List<Split> splits = new ArrayList<>();
        for (Range range : ranges) {
            long backlog = backlog(range, survey);
            if (backlog > 0) {
                long share = total <= mostOffsets ? backlog : Math.max(1, (long) (mostOffsets * (backlog / total)));
                splits.add(take(range.then(range.to() + share)));
            }
        }
        return splits;
    }

    Map<String, Long> lag(Survey survey) {
        Map<String, Long> lag = new HashMap<>();
        survey.partitions().forEach((partition, held) -> {
            Range known = last.get(partition);
            lag.put(partition.toString(), Math.max(0, held.to() - (known == null ? held.from() : known.to())));
        });
        return lag;
    }
}
