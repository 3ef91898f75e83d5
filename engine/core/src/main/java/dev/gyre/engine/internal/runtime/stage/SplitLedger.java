package dev.gyre.engine.internal.runtime.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.connector.Split;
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

    SplitLedger(String stream, StateStore state, Bookmark from) {
        this.stream = stream;
        this.state = state;
        for (Bookmark.OpenSplit saved : from.openSplits()) {
            if (saved.stream().equals(stream)) {
                last = saved.split();
                open = true;
                records = saved.records();
            }
        }
    }

    void begin(Split split) {
        byte[] key = split.key().getBytes(UTF_8);
        byte[] extent = split.extent().getBytes(UTF_8);
        cursor().findOrCreate(new UnsafeBuffer(key), 0, key.length, extent.length);
        cursor().resize(extent.length).putBytes(0, extent);
        last = split;
        open = true;
        records = 0;
    }

    void count() {
        records++;
    }

    void end() {
        open = false;
    }

    Optional<Split> last() {
        return Optional.ofNullable(last);
    }

    public Optional<Bookmark.OpenSplit> openSplit() {
        return last().filter(split -> open).map(split -> new Bookmark.OpenSplit(stream, split, records));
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
