package dev.gyre.io.kafka.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.SinkContext;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The header that says whose output a record is, and which.
 *
 * <pre>
 * gyre.number   CHECKPOINT_ID/SINK_NAME/GENERATION/POSITION/INDEX, as text
 * </pre>
 */
final class Stamp {
    static final String KEY = "gyre.number";

    private final String writer;

    /** An output's number, kept. */
    record Numbered(long generation, long position, long index) {}

    Stamp(SinkContext context) {
        writer = context.checkpointId() + "/" + context.sinkName() + "/";
    }

    Header of(OutputNumber number) {
        return new RecordHeader(
                KEY, (writer + number.generation() + '/' + number.position() + '/' + number.index()).getBytes(UTF_8));
    }

    /** The number of a record, if this sink wrote it. */
    @Nullable
    Numbered read(ConsumerRecord<byte[], byte[]> record) {
        Header header = record.headers().lastHeader(KEY);
        String text = header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
        if (!text.startsWith(writer)) {
            return null;
        }
        String[] parts = text.substring(writer.length()).split("/", -1);
        try {
            return parts.length == 3
                    ? new Numbered(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]))
                    : null;
        } catch (NumberFormatException notOurs) {
            return null;
        }
    }
}
