package dev.gyre.engine.internal.runtime.source;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.stage.Bookmark;
import dev.gyre.engine.internal.runtime.stage.SplitLedger;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one source's splits as events, from wherever an earlier run left off. One thread at a time. */
public final class SplitCursor implements AutoCloseable {
    /** Takes what is read, and says whether to go on. */
    public interface Receiver {
        boolean onRow(int tag, BinaryRow row);

        boolean onEvent(Entry event);
    }

    private final Source source;
    private final int stream;
    private final int rowTag;
    private final int maxRowBytes;
    private @Nullable Split split;
    private @Nullable SplitReader reader;
    private long records;

    /** The columns that a split may lack if it is opened now. */
    private Set<String> skipped = Set.of();

    private volatile Set<String> lacking = Set.of();

    /** Of the rows so far, kept only for a split that is read again. */
    private long checksum;

    private boolean resumed;

    /** Whether the source no longer has the open split as its reader does. */
    private boolean outdated;

    /** How many bad records had followed the row that the reader was resumed after. Some may have vanished since. */
    private long alreadySetAside;

    public SplitCursor(Source source, int stream, int maxRowBytes) {
        this.source = source;
        this.stream = stream;
        this.maxRowBytes = maxRowBytes;
        rowTag = Events.tag(Events.ROW | Events.FROM_SPLIT | (source.replayable() ? Events.REPLAYABLE : 0), stream);
    }

    /** Another cursor on the same source. */
    public SplitCursor twin() {
        return new SplitCursor(source, stream, maxRowBytes);
    }

    public Source source() {
        return source;
    }

    public int stream() {
        return stream;
    }

    public int rowTag() {
        return rowTag;
    }

    public boolean isOpen() {
        return reader != null;
    }

    /**
     * Lets the splits that are opened from now on lack these columns, and tells whether that is a change. Rows that the journal
     * keeps must be whole for a later query, and those of a source with a position column are not read again from the start.
     */
    public boolean skip(Set<String> columns) {
        Set<String> before = skipped;
        if (!columns.equals(before) && source.replayable() && source.positionColumn() < 0) {
            skipped = source.ignoreColumns(columns) ? columns : Set.of();
        }
        return !skipped.equals(before);
    }

    /** The event that tells what is now skipped. An open split must have been opened again. */
    public Entry skipping() {
        return Events.lacking(stream, skipped, checksum);
    }

    /** The columns that the rows of the open split may lack, if one is open. Any thread may ask. */
    public Set<String> lacking() {
        return lacking;
    }

    /** Whether the open split would give the same records again. If not, only the reader at hand can finish it. */
    boolean mayReopen() throws IOException {
        outdated = outdated || source.hasChanged(split());
        return !outdated;
    }

    /** If a split is open, reads it up to the same record again, so that the rest of it lacks only what is now skipped. */
    public void reopen() throws IOException {
        if (isOpen()) {
            close();
            resumed = true;
            seek(split(), records);
        }
    }

    /** The split that is open, or that was last. */
    Split split() {
        return requireNonNull(split);
    }

    /** How many records the split had that has just ended. The call that found its end counted too. */
    long recordsAtEnd() {
        return records - 1;
    }

    /** Goes to the first record of a split. */
    public void begin(Split wanted) throws IOException {
        resumed = false;
        seek(wanted, 0);
    }

    /** Goes to the record after those that have been taken, which must be as they were. */
    public void resume(Bookmark.OpenSplit open) throws IOException {
        if (source.positionColumn() < 0) {
            resumed = true;
            seek(open.split(), open.records());
            if (open.columns() != 0 && checksum != open.checksum()) {
                throw changed();
            }
        } else if (reader == null || !open.split().equals(split) || records != open.records()) {
            close();
            split = open.split();
            reader = open.recordsToPosition() == 0 ? source.read(split) : source.readAfter(split, open.position());
            records = open.records();
            alreadySetAside = open.records() - open.recordsToPosition();
        }
    }

    private void seek(Split wanted, long taken) throws IOException {
        if (reader == null || !wanted.equals(split) || records > taken || !lacking.equals(skipped)) {
            close();
            source.ignoreColumns(skipped);
            reader = source.read(wanted);
            lacking = skipped;
            split = wanted;
            records = 0;
            checksum = 0;
        }
        while (records < taken) {
            try {
                if (next() == null) {
                    if (source.replayable()) {
                        throw changed();
                    }
                    // The journal holds the rows that were taken, and the source has lost the rest.
                    return;
                }
            } catch (BadRecordException setAside) {
                // It was set aside when it was first read.
            }
        }
    }

    /** The next row of the open split, or null at its end. */
    public @Nullable BinaryRow next() throws IOException {
        records++;
        while (alreadySetAside > 0) {
            try {
                BinaryRow row = read();
                alreadySetAside = 0;
                return row;
            } catch (BadRecordException again) {
                alreadySetAside--;
            }
        }
        return read();
    }

    private @Nullable BinaryRow read() throws IOException {
        Row row = requireNonNull(reader).next();
        if (row == null) {
            return null;
        }
        BinaryRow bytes = RowView.binary(row);
        if (bytes.length() > maxRowBytes) {
            String place =
                    "record %d of %s".formatted(records, requireNonNull(split).key());
            throw new BadRecordException(
                    "ROW_TOO_LARGE", Limit.ROW_BYTES.exceeded("The row at " + place, maxRowBytes), place, new byte[0]);
        }
        if (resumed) {
            checksum = SplitLedger.fold(checksum, bytes);
        }
        return bytes;
    }

    /**
     * Passes on at most so many records, and closes the split at its end.
     *
     * @return false if the receiver wants no more
     * @throws BadRecordException unless such records are forgiven
     */
    public boolean pump(long most, boolean forgiving, Receiver receiver) throws IOException {
        for (long i = 0; i < most && isOpen(); i++) {
            boolean more;
            try {
                BinaryRow row = next();
                if (row == null) {
                    close();
                }
                more = row == null
                        ? receiver.onEvent(Events.of(Events.tag(Events.SPLIT_END, stream)))
                        : receiver.onRow(rowTag, row);
            } catch (BadRecordException bad) {
                if (!forgiving) {
                    throw bad;
                }
                more = receiver.onEvent(Events.of(stream, bad, maxRowBytes));
            }
            if (!more) {
                return false;
            }
        }
        return true;
    }

    /** The error for a split that no longer gives what it gave. */
    public GyreException changed() {
        return new GyreException(
                "SOURCE_CHANGED",
                ("%s no longer holds the records that the query had read from it, so they cannot be replayed. Put it back"
                                + " as it was, with the same options, or start on a new checkpointLocation.")
                        .formatted(requireNonNull(split).key()));
    }

    /** Closes the open split, if there is one. */
    @Override
    public void close() throws IOException {
        SplitReader closing = reader;
        reader = null;
        outdated = false;
        lacking = Set.of();
        alreadySetAside = 0;
        if (closing != null) {
            closing.close();
        }
    }
}
