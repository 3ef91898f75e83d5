package dev.gyre.io.kafka.internal.source;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.UnsafeBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Makes rows with Spark's columns of Kafka's records. */
public final class RecordRows {
    public static final DataType HEADERS = DataType.fromDDL("ARRAY<STRUCT<key: STRING, value: BINARY>>");
    static final int OFFSET = 4;

    private static final StructType COLUMNS = StructType.fromDDL(
            "key BINARY, value BINARY, topic STRING, partition INT, offset BIGINT, timestamp TIMESTAMP, timestampType INT");
    private static final int KEY = 0;
    private static final int VALUE = 1;
    private static final int TOPIC = 2;
    private static final int PARTITION = 3;
    private static final int TIMESTAMP = 5;
    private static final int TIMESTAMP_TYPE = 6;

    private final boolean includeHeaders;
    private final long maxRowBytes;
    private final RowWriter row;
    private final RowView view;
    private final ArrayWriter headers = new ArrayWriter(Integer.MAX_VALUE);
    private final RowWriter header = new RowWriter(2, Integer.MAX_VALUE);
    private final SliceBuilder text = new SliceBuilder(Integer.MAX_VALUE);
    private final UnsafeBuffer array = new UnsafeBuffer(new byte[0]);
    private final Slice bytes = new Slice();
    private String topic = "";
    private Slice topicBytes = Slice.of(topic);

    RecordRows(boolean includeHeaders, long maxRowBytes) {
        this.includeHeaders = includeHeaders;
        this.maxRowBytes = maxRowBytes;
        row = new RowWriter(schema(includeHeaders).size(), Integer.MAX_VALUE);
        view = new RowView(schema(includeHeaders));
    }

    public static StructType schema(boolean includeHeaders) {
        return includeHeaders ? COLUMNS.add("headers", HEADERS) : COLUMNS;
    }

    /** The row, valid until the next call. */
    Row of(ConsumerRecord<byte[], byte[]> record) {
        if (!record.topic().equals(topic)) {
            topic = record.topic();
            topicBytes = Slice.of(topic);
        }
        set(row.reset(), KEY, record.key());
        set(row, VALUE, record.value());
        row.setSlice(TOPIC, topicBytes);
        row.setInt(PARTITION, record.partition());
        row.setLong(OFFSET, record.offset());
        row.setLong(TIMESTAMP, TimeUnit.MILLISECONDS.toMicros(record.timestamp()));
        row.setInt(TIMESTAMP_TYPE, record.timestampType().id);
        if (includeHeaders) {
            setHeaders(record);
        }
        if (row.row().length() > maxRowBytes) {
            String place = "offset %d of %s-%d".formatted(record.offset(), topic, record.partition());
            throw new BadRecordException(
                    "ROW_TOO_LARGE",
                    Limit.ROW_BYTES.exceeded("The record at " + place, maxRowBytes),
                    place,
                    new byte[0]);
        }
        return view.wrap(row.row());
    }

    private void setHeaders(ConsumerRecord<byte[], byte[]> record) {
        headers.reset();
        for (Header each : record.headers()) {
            header.reset().setSlice(KEY, text.clear().appendText(each.key()).slice());
            set(header, VALUE, each.value());
            headers.setSlice(headers.size(), header.slice());
        }
        if (headers.size() == 0) {
            row.setNull(COLUMNS.size());
        } else {
            row.setSlice(COLUMNS.size(), headers.slice());
        }
    }

    private void set(RowWriter out, int index, byte @Nullable [] value) {
        if (value == null) {
            out.setNull(index);
        } else {
            array.wrap(value);
            out.setSlice(index, bytes.wrap(array));
        }
    }
}
