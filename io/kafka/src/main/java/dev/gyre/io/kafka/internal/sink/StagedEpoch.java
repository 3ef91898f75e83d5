package dev.gyre.io.kafka.internal.sink;

import dev.gyre.engine.internal.runtime.ring.Codec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * What an epoch keeps of a Kafka sink.
 *
 * <pre>
 * | transactions | last epoch published | list of: topic, partition, offset | list of: record |
 * record  | topic | partition, or -1 | key | value | list of: name, value |
 * </pre>
 *
 * All are in the forms of {@link Codec}. A key or value is a flag for whether it is there, and then its bytes.
 *
 * @param offsets no output that this epoch leaves to be written, or that follows it, lies before these
 * @param records the output that a transaction is to write
 */
record StagedEpoch(
        boolean transactions,
        long publishedBefore,
        Map<TopicPartition, Long> offsets,
        List<ProducerRecord<byte[], byte[]>> records) {
    static final StagedEpoch NONE = new StagedEpoch(false, 0, Map.of(), List.of());

    byte[] toBytes() {
        return new Codec()
                .add(transactions)
                .add(publishedBefore)
                .addAll(
                        offsets.entrySet(),
                        (offset, out) -> out.add(offset.getKey().topic())
                                .add(offset.getKey().partition())
                                .add(offset.getValue()))
                .addAll(records, StagedEpoch::write)
                .toBytes();
    }

    static StagedEpoch of(byte[] bytes) {
        if (bytes.length == 0) {
            return NONE;
        }
        Codec.Reader reader = new Codec.Reader(bytes);
        return new StagedEpoch(
                reader.nextBoolean(),
                reader.nextLong(),
                reader
                        .nextList(in ->
                                Map.entry(new TopicPartition(in.nextString(), (int) in.nextLong()), in.nextLong()))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                reader.nextList(StagedEpoch::read));
    }

    private static void write(ProducerRecord<byte[], byte[]> record, Codec out) {
        out.add(record.topic()).add(record.partition() == null ? -1 : record.partition());
        writeOptional(record.key(), out);
        writeOptional(record.value(), out);
        out.addAll(
                List.of(record.headers().toArray()),
                (header, same) -> writeOptional(header.value(), same.add(header.key())));
    }

    private static ProducerRecord<byte[], byte[]> read(Codec.Reader in) {
        String topic = in.nextString();
        int partition = (int) in.nextLong();
        return new ProducerRecord<>(
                topic,
                partition < 0 ? null : partition,
                readOptional(in),
                readOptional(in),
                in.<Header>nextList(same -> new RecordHeader(same.nextString(), readOptional(same))));
    }

    private static void writeOptional(byte @Nullable [] bytes, Codec out) {
        out.add(bytes != null);
        if (bytes != null) {
            out.add(bytes);
        }
    }

    private static byte @Nullable [] readOptional(Codec.Reader in) {
        return in.nextBoolean() ? in.nextBytes() : null;
    }
}
