package dev.gyre.engine.internal.runtime.ring;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.Split;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * What the entries of the input ring and the journal mean.
 *
 * <pre>
 * tag         | kind: bits 0-3 | flags: bits 4-9 | stream: bits 10-23 |
 * ROW         the row; if NAMED, then | sender: 8 | the sender's sequence: 8 |
 * TICK        | microseconds since 1970: 8 |
 * RESUME      the same, as the first event of a generation
 * BARRIER     | epoch: 8 |
 * SPLIT       key, extent
 * SPLIT_END   nothing
 * POSITION    key, extent: a split that holds no record, and is not opened
 * COLUMNS     the open split's checksum without them, and the names of those that the rows may lack from here on
 * BAD_RECORD  condition, reason, position, bytes
 * SWAP        the versions of the static tables that changed
 * REREAD      | rows, or -1 for all that are left: 8 | their checksum: 8 |
 * </pre>
 *
 * Fields with a size are little-endian; the others are written by {@link Codec}. A REREAD is found only in the journal,
 * where it stands for rows that their source can give again, and takes a position for each.
 */
public final class Events {
    public static final int ROW = 1;
    public static final int TICK = 2;
    public static final int RESUME = 3;
    public static final int BARRIER = 4;
    public static final int SPLIT = 5;
    public static final int SPLIT_END = 6;
    public static final int BAD_RECORD = 7;
    public static final int SWAP = 8;
    public static final int REREAD = 9;
    public static final int POSITION = 10;
    public static final int COLUMNS = 11;

    /** A row whose sender waits for its output. */
    public static final int CALL = 1 << 4;
    /** A row of a named sender. */
    public static final int NAMED = 1 << 5;
    /** A row whose latency is sampled. */
    public static final int TIMED = 1 << 6;
    /** A row of its stream's open split. */
    public static final int FROM_SPLIT = 1 << 7;
    /** A row that its source can give again. */
    public static final int REPLAYABLE = 1 << 8;

    /** A barrier that ends a batch even if that is empty. */
    public static final int FORCED = 1 << 4;
    /** A barrier after which its generation has nothing more. */
    public static final int LAST = 1 << 5;

    /** A barrier at which a changed query takes over. */
    public static final int REPLACING = 1 << 6;

    /** With that, a change after which an output may have another cause. */
    public static final int SHIFTING = 1 << 7;

    public static final int NAMED_BYTES = 2 * Long.BYTES;
    public static final long ALL_ROWS = -1;

    private static final int KIND_MASK = 0xF;
    private static final int STREAM_SHIFT = 10;

    private Events() {}

    public static int tag(int kindAndFlags, int stream) {
        return (kindAndFlags & ((1 << STREAM_SHIFT) - 1)) | (stream << STREAM_SHIFT);
    }

    public static int kind(Entry event) {
        return event.tag() & KIND_MASK;
    }

    public static boolean has(Entry event, int flag) {
        return (event.tag() & flag) != 0;
    }

    /** Whether the event is a row that nobody waits for or times. */
    public static boolean isUnwatchedRow(Entry event) {
        return (event.tag() & (KIND_MASK | CALL | TIMED)) == ROW;
    }

    /** Whether a row counts for its sender or its split. */
    public static boolean isCounted(Entry row) {
        return has(row, NAMED | FROM_SPLIT);
    }

    public static int stream(Entry event) {
        return event.tag() >>> STREAM_SHIFT;
    }

    /** Whether the event belongs to one stream. */
    public static boolean ofStream(Entry event) {
        int kind = kind(event);
        return kind == ROW
                || kind == SPLIT
                || kind == SPLIT_END
                || kind == BAD_RECORD
                || kind == REREAD
                || kind == POSITION
                || kind == COLUMNS;
    }

    /** An event whose payload is some numbers. */
    public static Entry of(int tag, long... numbers) {
        UnsafeBuffer payload = new UnsafeBuffer(new byte[numbers.length * Long.BYTES]);
        for (int i = 0; i < numbers.length; i++) {
            payload.putLong(i * Long.BYTES, numbers[i]);
        }
        return new Entry().wrap(tag, payload, 0, payload.capacity());
    }

    public static long number(Entry event, int index) {
        return event.buffer().getLong(event.offset() + index * Long.BYTES);
    }

    public static int rowBytes(Entry row) {
        return has(row, NAMED) ? row.length() - NAMED_BYTES : row.length();
    }

    public static long sender(Entry row) {
        return row.buffer().getLong(row.offset() + row.length() - NAMED_BYTES);
    }

    public static long senderSequence(Entry row) {
        return row.buffer().getLong(row.offset() + row.length() - Long.BYTES);
    }

    public static Entry of(int stream, Split split) {
        return new Entry()
                .wrap(
                        tag(SPLIT, stream),
                        new Codec().add(split.key()).add(split.extent()).toBytes());
    }

    public static Entry position(int stream, Split split) {
        return of(stream, split).retag(tag(POSITION, stream));
    }

    public static Split split(Entry event) {
        Codec.Reader in = new Codec.Reader(event.toBytes());
        return new Split(in.nextString(), in.nextString());
    }

    public static Entry lacking(int stream, Set<String> columns, long checksum) {
        return new Entry()
                .wrap(
                        tag(COLUMNS, stream),
                        new Codec()
                                .add(checksum)
                                .addAll(new TreeSet<>(columns), (name, out) -> out.add(name))
                                .toBytes());
    }

    /** What a COLUMNS says. */
    public record Lacking(long checksum, Set<String> columns) {
        public static Lacking of(byte[] payload) {
            Codec.Reader in = new Codec.Reader(payload);
            return new Lacking(in.nextLong(), Set.copyOf(in.nextList(Codec.Reader::nextString)));
        }
    }

    /** Keeps at most so many bytes of the record. */
    public static Entry of(int stream, BadRecordException bad, int maxBytes) {
        byte[] record = bad.record();
        Codec payload = new Codec()
                .add(bad.condition())
                .add(bad.reason())
                .add(bad.position())
                .add(Arrays.copyOf(record, Math.min(record.length, maxBytes)));
        return new Entry().wrap(tag(BAD_RECORD, stream), payload.toBytes());
    }

    public static BadRecordException badRecord(Entry event) {
        Codec.Reader in = new Codec.Reader(event.toBytes());
        return new BadRecordException(in.nextString(), in.nextString(), in.nextString(), in.nextBytes());
    }

    /** Adds a row to the checksum of a REREAD, which starts at 0. */
    public static long fold(long checksum, Entry row) {
        return checksum * 0x9E3779B97F4A7C15L + row.checksum() + 1;
    }
}
