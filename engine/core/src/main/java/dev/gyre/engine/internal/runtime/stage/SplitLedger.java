package dev.gyre.engine.internal.runtime.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.dataflow.Partitions;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How far one stream has got in its source: the last split of each key, kept in the state since there may be millions,
 * the number of records taken from the open one, and the columns that its rows may lack.
 */
public final class SplitLedger {
    private static final String TABLE = "runtime.splits:";
    private static final String LACKING_TABLE = "runtime.lacking:";

    private final String stream;
    private final StateStore state;
    private final long columns;
    private @Nullable StateCursor cursor;
    private @Nullable Split last;
    private boolean open;
    private long records;
    private long position;
    private long recordsToPosition;
    private boolean summing;
    private long summedColumns;
    private long checksum;
    private int positionColumn = -1;
    private Partitions partitions = Partitions.IGNORED;
    private Set<String> lacking = Set.of();

    SplitLedger(StreamInfo info, StateStore state, Bookmark from) {
        stream = info.key();
        columns = (long) info.schema().toDDL().hashCode() << 1 | 1;
        this.state = state;
        if (state.names().contains(LACKING_TABLE + stream)) {
            StateCursor stored = state.table(LACKING_TABLE + stream).cursor();
            if (stored.find(0)) {
                byte[] payload = new byte[stored.value().capacity()];
                stored.value().getBytes(0, payload);
                lacking = Events.Lacking.of(payload).columns();
            }
        }
        for (Bookmark.OpenSplit saved : from.openSplits()) {
            if (saved.stream().equals(stream)) {
                last = saved.split();
                open = true;
                records = saved.records();
                position = saved.position();
                recordsToPosition = saved.recordsToPosition();
                summedColumns = saved.columns() == columns ? columns : 0;
                checksum = saved.checksum();
            }
        }
    }

    /** Before the first event: says which column holds the source's positions, and whether to sum its rows. */
    void follow(int column, boolean sum) {
        summing = sum;
        summedColumns = sum ? summedColumns : 0;
        positionColumn = column;
    }

    void tellOfPartitions(Partitions listener) {
        partitions = listener;
        if (open) {
            tell(requireNonNull(last), partitions::select);
        }
    }

    void begin(Split split) {
        store(split);
        tell(split, partitions::select);
        last = split;
        open = true;
        records = 0;
        recordsToPosition = 0;
        summedColumns = summing ? columns : 0;
        checksum = 0;
    }

    /** Takes a split that holds no record, and leaves the open one as it is. */
    void note(Split split) {
        store(split);
        tell(split, partitions::add);
    }

    private void tell(Split split, Consumer<String> ofPartition) {
        if (split.extent().isEmpty()) {
            partitions.remove(split.key());
        } else if (!split.key().isEmpty()) {
            ofPartition.accept(split.key());
        }
    }

    private void store(Split split) {
        byte[] key = split.key().getBytes(UTF_8);
        byte[] extent = split.extent().getBytes(UTF_8);
        cursor().findOrCreate(new UnsafeBuffer(key), 0, key.length, extent.length);
        cursor().resize(extent.length).putBytes(0, extent);
    }

    void countBadRecord() {
        records++;
    }

    void count(BinaryRow row) {
        records++;
        if (positionColumn >= 0) {
            position = row.getLong(positionColumn);
            recordsToPosition = records;
        } else if (summing) {
            checksum = fold(checksum, row);
        }
    }

    /** Adds a row to the checksum of a split, which starts at 0. */
    public static long fold(long checksum, BinaryRow row) {
        long sum = row.length();
        for (int at = 0; at + Long.BYTES <= row.length(); at += Long.BYTES) {
            sum = Long.rotateLeft(sum, 23) + row.buffer().getLong(row.offset() + at);
        }
        for (int at = row.length() & -Long.BYTES; at < row.length(); at++) {
            sum = Long.rotateLeft(sum, 23) + row.buffer().getByte(row.offset() + at);
        }
        return (Long.rotateLeft(checksum, 31) + sum) * 0x9E3779B97F4A7C15L;
    }

    /** The rows from here on may lack other columns than those so far. */
    void lack(byte[] payload) {
        StateCursor stored = state.table(LACKING_TABLE + stream).cursor();
        stored.findOrCreate(0, payload.length);
        stored.resize(payload.length).putBytes(0, payload);
        Events.Lacking told = Events.Lacking.of(payload);
        lacking = told.columns();
        summedColumns = summing ? columns : 0;
        checksum = told.checksum();
    }

    /** The columns that the source was allowed to skip. Its rows have the same checksums again only if it skips the same. */
    public Set<String> lacking() {
        return lacking;
    }

    /** The open split has given rows of other columns than it would give now. */
    public void forgetChecksum() {
        summedColumns = 0;
    }

    void end() {
        open = false;
    }

    @Nullable
    Split last() {
        return last;
    }

    public Bookmark.@Nullable OpenSplit openSplit() {
        return open
                ? new Bookmark.OpenSplit(
                        stream, requireNonNull(last), records, position, recordsToPosition, summedColumns, checksum)
                : null;
    }

    /** Gives the last split of each key. */
    public void forEachTaken(Consumer<Split> taken) {
        StateCursor splits = cursor();
        splits.scan();
        while (splits.next()) {
            taken.accept(new Split(text(splits.key()), text(splits.value())));
        }
    }

    /** Says where the record at hand is, for messages. */
    String place() {
        return last == null ? stream : "record %d of %s".formatted(records, last.key());
    }

    private StateCursor cursor() {
        if (cursor == null) {
            cursor = state.table(TABLE + stream).cursor();
        }
        return cursor;
    }

    private static String text(UnsafeBuffer bytes) {
        return bytes.getStringWithoutLengthUtf8(0, bytes.capacity());
    }
}
