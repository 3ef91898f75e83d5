package dev.gyre.engine.internal.runtime.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.dataflow.Partitions;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.Optional;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How far one stream has got in its source: the last split of each key, kept in the state since there may be millions,
 * and the number of records taken from the open one.
 */
public final class SplitLedger {
    private static final String TABLE = "runtime.splits:";

    private final String stream;
    private final StateStore state;
    private @Nullable StateCursor cursor;
    private @Nullable Split last;
    private boolean open;
    private long records;
    private long position;
    private long recordsToPosition;
    private int positionColumn = -1;
    private Partitions partitions = Partitions.IGNORED;

    SplitLedger(String stream, StateStore state, Bookmark from) {
        this.stream = stream;
        this.state = state;
        for (Bookmark.OpenSplit saved : from.openSplits()) {
            if (saved.stream().equals(stream)) {
                last = saved.split();
                open = true;
                records = saved.records();
                position = saved.position();
                recordsToPosition = saved.recordsToPosition();
            }
        }
    }

    /** Before the first event: says which column holds the source's positions, and who hears of its partitions. */
    void follow(int column, Partitions listener) {
        positionColumn = column;
        partitions = listener;
        openSplit().ifPresent(saved -> tell(saved.split(), partitions::select));
    }

    void begin(Split split) {
        store(split);
        tell(split, partitions::select);
        last = split;
        open = true;
        records = 0;
        recordsToPosition = 0;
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
        }
    }

    void end() {
        open = false;
    }

    Optional<Split> last() {
        return Optional.ofNullable(last);
    }

    public Optional<Bookmark.OpenSplit> openSplit() {
        return last().filter(split -> open)
                .map(split -> new Bookmark.OpenSplit(stream, split, records, position, recordsToPosition));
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
