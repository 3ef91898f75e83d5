package dev.gyre.io.kafka.internal.sink;

import dev.gyre.connector.SinkContext;
import dev.gyre.io.kafka.internal.client.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes each committed epoch in one transaction, which also stores the epoch's number as an offset of a consumer
 * group. A transaction cannot be resumed, so after any doubt a new producer fences the old one and reads that number.
 */
final class Transactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);

    private final Cluster cluster;
    private final Stamp stamp;
    private final String id;
    private final long timeoutNanos;
    private @Nullable Outbox outbox;
    private @Nullable ConsumerGroupMetadata group;
    private long published;

    Transactions(Cluster cluster, SinkOptions options, SinkContext context) {
        this.cluster = cluster;
        stamp = new Stamp(context);
        id = options.id(context);
        timeoutNanos = TimeUnit.MILLISECONDS.toNanos(options.client().number("transaction.timeout.ms", 60_000));
    }

    long published() {
        return published;
    }

    /** Ends whatever an earlier run left open, and writes the committed epoch unless that run did. */
    void recover(long epoch, StagedEpoch staged) {
        cluster.call(this::connect);
        if (published == 0 && !staged.records().isEmpty()) {
            // A group's offsets expire, after a week by default. Then only the records can tell.
            if (!HeldNumbers.find(cluster, stamp, staged.offsets(), IsolationLevel.READ_COMMITTED)
                    .isEmpty()) {
                published = epoch;
            } else if (staged.publishedBefore() > 0) {
                LOG.warn(
                        "Kafka has forgotten the group {}, and holds no row of epoch {}. It is written, perhaps for the second time.",
                        id,
                        epoch);
            }
        }
        publish(epoch, staged.records());
    }

    void publish(long epoch, List<ProducerRecord<byte[], byte[]>> records) {
        while (published < epoch && !records.isEmpty()) {
            published = cluster.call(() -> attempt(epoch, records));
        }
    }

    /** Gives the last epoch that is known to be published. */
    private long attempt(long epoch, List<ProducerRecord<byte[], byte[]>> records) {
        Outbox open = connect();
        if (published >= epoch) {
            return published;
        }
        long begunNanos = System.nanoTime();
        try {
            open.producer().beginTransaction();
            records.forEach(open::send);
            open.producer()
                    .sendOffsetsToTransaction(
                            Map.of(new TopicPartition(records.get(0).topic(), 0), new OffsetAndMetadata(epoch)),
                            group());
            open.producer().commitTransaction();
            return epoch;
        } catch (KafkaException | IllegalStateException e) {
            Exception cause = Objects.requireNonNullElse(open.refusal(), e);
            if (!mayPass(cause, System.nanoTime() - begunNanos >= timeoutNanos)) {
                throw cluster.failure(cause);
            }
            close();
            throw new Abandoned(cause);
        }
    }

    /** The brokers fence a transaction that has timed out. If it has not, another process has the sink's id. */
    private static boolean mayPass(Throwable failure, boolean timedOut) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof RetriableException
                        || cause instanceof TransactionAbortableException
                        || cause instanceof InvalidPidMappingException
                        || cause instanceof InvalidTxnStateException
                        || (timedOut
                                && (cause instanceof ProducerFencedException
                                        || cause instanceof InvalidProducerEpochException)));
    }

    private Outbox connect() {
        if (outbox != null) {
            return outbox;
        }
        Map<String, String> fixed = new HashMap<>(SinkOptions.FIXED);
        fixed.put("transactional.id", id);
        // The end of a transaction is answered with "try again" until the one before it is done, which takes
        // milliseconds.
        Outbox opened = new Outbox(cluster.producer(Map.of("retry.backoff.ms", 20), fixed));
        try {
            opened.producer().initTransactions();
            published = cluster.queries().groupOffsets(id).values().stream().reduce(published, Math::max);
        } catch (RuntimeException e) {
            CloseHelper.quietClose(opened);
            throw e;
        }
        outbox = opened;
        return opened;
    }

    /** Only a consumer can make this, though it never joins the group. */
    private ConsumerGroupMetadata group() {
        if (group == null) {
            KafkaConsumer<byte[], byte[]> member = cluster.consumer(Map.of("group.id", id));
            group = member.groupMetadata();
            Cluster.close(member);
        }
        return group;
    }

    @Override
    public void close() {
        CloseHelper.close(outbox);
        outbox = null;
    }

    /** A transaction that came to no known end. */
    private static final class Abandoned extends RetriableException {
        private static final long serialVersionUID = 1;

        Abandoned(Exception cause) {
            super("a transaction is written again", cause);
        }
    }
}
