package dev.gyre.io.kafka.internal.sink;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.io.kafka.internal.source.RecordRows;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's records of rows with Spark's columns. Other columns are ignored. */
final class RowRecords {
    private static final int ABSENT = -1;

    private final @Nullable String fixedTopic;
    private final int key;
    private final int value;
    private final int topic;
    private final int partition;
    private final int headers;
    private final Slice bytes = new Slice();
    private final BinaryRow array = new BinaryRow(0);
    private final BinaryRow header = new BinaryRow(2);

    /** A topic that is given takes the place of the column. */
    RowRecords(StructType schema, @Nullable String fixedTopic) {
        this.fixedTopic = fixedTopic;
        key = column(schema, "key", DataType.STRING, DataType.BINARY);
        value = column(schema, "value", DataType.STRING, DataType.BINARY);
        topic = fixedTopic == null ? column(schema, "topic", DataType.STRING) : ABSENT;
        partition = column(schema, "partition", DataType.INT);
        headers = column(schema, "headers", RecordRows.HEADERS);
        if (value == ABSENT) {
            throw new GyreException(
                    "KAFKA_MISSING_COLUMN",
                    "A row for Kafka needs a column named value, such as to_json(struct(*)) AS value.");
        }
        if (fixedTopic == null && topic == ABSENT) {
            throw new GyreException("MISSING_OPTION", "Give the option topic, or a column of that name.");
        }
    }

    private static int column(StructType schema, String name, DataType... types) {
        if (schema.fieldNames().stream().noneMatch(name::equalsIgnoreCase)) {
            return ABSENT;
        }
        int index = schema.fieldIndex(name);
        DataType type = schema.field(index).dataType();
        DataType loose = type instanceof ArrayType list && list.elementType() instanceof StructType struct
                ? new ArrayType(struct.asNullable())
                : type;
        if (type != DataType.VOID && !List.of(types).contains(loose)) {
            throw new GyreException(
                    "KAFKA_WRONG_COLUMN_TYPE",
                    "The column %s must be %s for Kafka, not %s. Cast or encode it."
                            .formatted(
                                    name,
                                    Stream.of(types).map(DataType::sql).collect(Collectors.joining(" or ")),
                                    type.sql()));
        }
        return index;
    }

    ProducerRecord<byte[], byte[]> of(Row view, Header stamp) {
        BinaryRow row = RowView.binary(view);
        String destination = fixedTopic != null
                ? fixedTopic
                : row.isNull(topic) ? null : row.getSlice(topic, bytes).toString();
        if (destination == null) {
            throw new GyreException(
                    "KAFKA_NULL_TOPIC_IN_DATA", "A row's topic is null. Give every row one, or set the option topic.");
        }
        Integer number = partition == ABSENT || row.isNull(partition) ? null : row.getInt(partition);
        if (number != null && number < 0) {
            throw new GyreException(
                    "KAFKA_PARTITION_NOT_FOUND",
                    "A row for %s has the partition %d. Partitions count from 0.".formatted(destination, number));
        }
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(destination, number, bytesOf(row, key), bytesOf(row, value));
        if (headers != ABSENT && !row.isNull(headers)) {
            addHeaders(array.wrapArray(row.getSlice(headers, bytes)), record);
        }
        record.headers().add(stamp);
        return record;
    }

    /** The stamp of a query upstream is left out, so that a record has one. */
    private void addHeaders(BinaryRow given, ProducerRecord<byte[], byte[]> record) {
        for (int i = 0; i < given.size(); i++) {
            if (given.isNull(i) || header.wrap(given.getSlice(i, bytes)).isNull(0)) {
                throw new GyreException(
                        "KAFKA_NULL_HEADER",
                        "A header for %s, or its key, is null. Leave such headers out.".formatted(record.topic()));
            }
            String name = header.getSlice(0, bytes).toString();
            if (!name.equals(Stamp.KEY)) {
                record.headers().add(name, bytesOf(header, 1));
            }
        }
    }

    private byte @Nullable [] bytesOf(BinaryRow row, int column) {
        return column == ABSENT || row.isNull(column)
                ? null
                : row.getSlice(column, bytes).toBytes();
    }
}
