package dev.gyre.io.kafka.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.io.kafka.internal.client.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to topics: at once, or with transactions when their epoch is committed. An epoch says which way it was
 * written, so the option may change between runs.
 */
public final class KafkaSink implements Sink {
    private final SinkOptions options;
    private final RowRecords records;
    private volatile @Nullable Connection connection;

    /** With transactions, the epoch so far. */
    private final List<ProducerRecord<byte[], byte[]>> waiting = new ArrayList<>();

    private long waitingBytes;
    private HeldNumbers held = new HeldNumbers();

    /** What an open sink works with. It has an outbox unless it uses transactions. */
    private record Connection(
            Cluster cluster,
            Topics topics,
            Stamp stamp,
            Offsets offsets,
            Transactions transactions,
            @Nullable Outbox outbox) {}

    private KafkaSink(StructType schema, SinkOptions options) {
        this.options = options;
        records = new RowRecords(schema, options.topic());
    }

    public static Sink of(StructType schema, ConnectorContext context) {
        return new KafkaSink(schema, SinkOptions.of(context.options(), context.streaming()));
    }

    @Override
    public String destination() {
        return "kafka:" + Objects.requireNonNullElse(options.topic(), "*");
    }

    @Override
    public Guarantee guarantee() {
        return options.transactions() ? Guarantee.EXACTLY_ONCE_AT_COMMIT : Guarantee.EXACTLY_ONCE_AT_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        StagedEpoch staged = StagedEpoch.of(context.staged());
        Connection open = connect(context, staged);
        connection = open;
        String topic = options.topic();
        if (topic == null) {
            open.cluster.call(open.cluster.queries()::topicNames);
        } else {
            open.topics.require(topic);
        }
        if (options.streaming()) {
            open.cluster.persist();
        }
        if (options.transactions() || staged.transactions()) {
            open.transactions.recover(context.committedEpoch(), staged);
        }
        if (options.readsBack() && (topic == null || !open.offsets.covers(topic))) {
            open.offsets.recallGroup();
        }
        held = HeldNumbers.find(open.cluster, open.stamp, open.offsets.current(), IsolationLevel.READ_UNCOMMITTED);
        return held;
    }

    private Connection connect(SinkContext context, StagedEpoch staged) {
        Cluster cluster = new Cluster("The sink " + destination(), options.client());
        try {
            return new Connection(
                    cluster,
                    new Topics(cluster, options),
                    new Stamp(context),
                    new Offsets(
                            cluster,
                            options.id(context) + "-start",
                            staged.transactions() ? Map.of() : staged.offsets()),
                    new Transactions(cluster, options, context),
                    options.transactions()
                            ? null
                            : new Outbox(cluster.producer(
                                    options.streaming() ? Map.of("linger.ms", 0) : Map.of(), SinkOptions.FIXED)));
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    @Override
    public long publishedEpoch() {
        return connection().transactions.published();
    }

    @Override
    public void write(Row row, OutputNumber number) {
        Connection open = connection();
        ProducerRecord<byte[], byte[]> record = records.of(row, open.stamp.of(number));
        open.topics.check(record);
        if (open.outbox == null) {
            keep(record);
            return;
        }
        check();
        if (options.readsBack()) {
            open.offsets.secure(record.topic());
        }
        try {
            open.outbox.send(record);
        } catch (KafkaException e) {
            throw open.cluster.failure(e);
        }
    }

    private void keep(ProducerRecord<byte[], byte[]> record) {
        waitingBytes += Topics.bytes(record);
        if (waitingBytes > options.maxTransactionBytes()) {
            throw new GyreException(
                    "KAFKA_TRANSACTION_TOO_LARGE",
                    "The output of one epoch to %s is over %d bytes. Raise the option maxTransactionBytes, and use a shorter trigger or a lower maxOffsetsPerTrigger."
                            .formatted(destination(), options.maxTransactionBytes()));
        }
        waiting.add(record);
    }

    @Override
    public void check() {
        Connection open = connection();
        Exception refusal = open.outbox == null ? null : open.outbox.refusal();
        if (refusal != null) {
            throw new GyreException(
                    "KAFKA_SEND_REFUSED",
                    "A row for %s was refused. %s".formatted(destination(), open.cluster.describe(refusal)));
        }
    }

    @Override
    public byte[] stage(long epoch) {
        Connection open = connection();
        return (open.outbox == null ? stageRecords(open) : stageOffsets(open, open.outbox)).toBytes();
    }

    private StagedEpoch stageRecords(Connection open) {
        List<ProducerRecord<byte[], byte[]>> epoch = List.copyOf(waiting);
        waiting.clear();
        waitingBytes = 0;
        Set<String> topics = epoch.stream().map(ProducerRecord::topic).collect(Collectors.toSet());
        return new StagedEpoch(true, open.transactions.published(), Offsets.ends(open.cluster, topics), epoch);
    }

    private StagedEpoch stageOffsets(Connection open, Outbox outbox) {
        open.cluster.guard(() -> {
            outbox.producer().flush();
            return outbox;
        });
        check();
        // While a replay goes on, output of later epochs may lie before the ends.
        if (held.isEmpty()) {
            open.offsets.advance();
        }
        if (options.readsBack() && options.topic() != null) {
            open.offsets.include(options.topic());
        }
        return new StagedEpoch(false, 0, open.offsets.current(), List.of());
    }

    @Override
    public void publish(long epoch, byte[] bytes) {
        StagedEpoch staged = StagedEpoch.of(bytes);
        connection().offsets.onCommitted(staged.offsets());
        connection().transactions.publish(epoch, staged.records());
    }

    @Override
    public @Nullable String trouble() {
        Connection open = connection;
        String ofSends = open == null || open.outbox == null ? null : open.outbox.trouble();
        return ofSends != null || open == null ? ofSends : open.cluster.trouble();
    }

    private Connection connection() {
        return requireNonNull(connection);
    }

    @Override
    public void close() {
        Connection open = connection;
        if (open != null) {
            CloseHelper.closeAll(open.outbox, open.transactions, open.cluster);
        }
    }
}
