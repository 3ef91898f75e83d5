package dev.gyre.engine.internal.runtime.recovery;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.connector.BadRecordException;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.RowBatch;
import dev.gyre.engine.internal.runtime.source.SplitCursor;
import dev.gyre.engine.internal.runtime.stage.Bookmark;
import dev.gyre.engine.internal.runtime.stage.EventProcessor;
import dev.gyre.engine.internal.runtime.stage.StreamInfo;
import dev.gyre.operators.internal.row.BinaryRow;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.agrona.CloseHelper;

/** Feeds one generation's journalled events to today's query, whose streams may be in another order or shape. */
final class GenerationReplay implements SplitCursor.Receiver, AutoCloseable {
    private static final int GONE = -1;

    private final Replayer.Target target;
    private final EventProcessor processor;
    private final long generation;
    private final RunDescription before;
    private final int[] streamsNow;
    private final Map<Integer, RowMigration> migrations = new HashMap<>();
    private final Map<Integer, SplitCursor> wider = new HashMap<>();
    private final Entry event = new Entry();
    private final RowBatch reread = new RowBatch();
    private final CRC32C crc = new CRC32C();
    private boolean pastHole;
    private boolean ended;

    GenerationReplay(Generation generation, Replayer.Target target) {
        this.target = target;
        this.generation = generation.number();
        processor = target.processor();
        before = RunDescription.of(generation.description());
        List<String> keys = target.streams().stream().map(StreamInfo::key).toList();
        streamsNow = before.streams().stream()
                .mapToInt(stream -> keys.indexOf(stream.key()))
                .toArray();
        processor.beginGeneration(generation.number(), before.excused());
        processor.guardCalls(before.idempotency());
    }

    /** Whether the generation's last barrier has been met. */
    boolean ended() {
        return ended;
    }

    void replay(Entry stored) throws IOException {
        target.lifecycle().checkNotHalted();
        if (!pastHole && stored.tag() == Entry.HOLE) {
            passHole();
        }
        if (pastHole && !survivesHole(stored)) {
            skip(1);
        } else if (Events.ofStream(stored)) {
            replayOfStream(stored);
        } else {
            if (Events.kind(stored) == Events.BARRIER && Events.has(stored, Events.REPLACING)) {
                target.onReplaced().accept(stored);
            }
            processor.onControl(stored);
            if (Events.kind(stored) == Events.BARRIER) {
                ended = Events.has(stored, Events.LAST);
                target.awaitEpoch().accept(Events.number(stored, 0));
            }
        }
    }

    /**
     * A hole is a slot that was never finished, or one that went with the power. In the second case the rows after it have
     * been answered before, in the light of rows that are now lost, and a sink must not take those answers for the ones to
     * come. So these are numbered as the next generation's, whose own positions all come later.
     */
    private void passHole() {
        target.beforeHole().run();
        pastHole = true;
        processor.beginGeneration(generation + 1, before.excused());
    }

    /**
     * No epoch after a hole was committed, and only senders were promised anything. A named sender's rows
     * count only without a gap, so that its last sequence tells it what to send again.
     */
    private boolean survivesHole(Entry stored) {
        return Events.kind(stored) == Events.ROW
                && !Events.has(stored, Events.FROM_SPLIT)
                && (!Events.has(stored, Events.NAMED)
                        || Events.senderSequence(stored) == processor.lastSequence(Events.sender(stored)) + 1);
    }

    private void replayOfStream(Entry stored) throws IOException {
        int stream = streamsNow[Events.stream(stored)];
        boolean sameSchema = stream != GONE && sameSchema(Events.stream(stored), stream);
        if (stream == GONE) {
            refuseToLose(stored);
            skip(Events.kind(stored) == Events.REREAD ? Events.number(stored, 0) : 1);
        } else if (Events.kind(stored) == Events.REREAD) {
            reread(stream, Events.number(stored, 0), Events.number(stored, 1), sameSchema);
        } else if (Events.kind(stored) != Events.ROW) {
            processor.onControl(stored.retag(Events.tag(stored.tag(), stream)));
            if (Events.kind(stored) == Events.COLUMNS && !sameSchema) {
                processor.ledger(stream).forgetChecksum();
            }
        } else if (Events.has(stored, Events.REPLAYABLE) && needsMoreColumns(stream)) {
            applyWider(stored, stream, sameSchema);
        } else {
            if (!sameSchema) {
                migrate(stored, stream);
                processor.ledger(stream).forgetChecksum();
            }
            apply(stored.retag(Events.tag(stored.tag(), stream)));
        }
    }

    /** A source that has been removed still has its rows. A sender was told that its rows were safe here. */
    private void refuseToLose(Entry stored) {
        if (Events.kind(stored) == Events.ROW && !Events.has(stored, Events.FROM_SPLIT)) {
            throw new GyreException(
                    "STATE_SCHEMA_NOT_COMPATIBLE",
                    ("The journal holds rows of %s that are not yet committed, and this query does not read that input. Start"
                                    + " the old query once and stop it, and then remove or rename the input.")
                            .formatted(
                                    before.streams().get(Events.stream(stored)).key()));
        }
    }

    private boolean sameSchema(int streamBefore, int streamNow) {
        return before.streams()
                .get(streamBefore)
                .schema()
                .equals(target.streams().get(streamNow).schema());
    }

    private void migrate(Entry row, int stream) {
        RowBatch converted = migrations
                .computeIfAbsent(
                        Events.stream(row),
                        old -> new RowMigration(
                                target.streams().get(stream),
                                before.streams().get(old).schema()))
                .convert(row);
        row.replacePayload(converted.buffer(), converted.length(0));
    }

    /** Reads a run whole, and checks it, before any of it takes effect. */
    private void reread(int stream, long rows, long checksum, boolean comparable) throws IOException {
        if (rows == Events.ALL_ROWS) {
            rereadRest(stream);
            return;
        }
        SplitCursor cursor = resumeAsBefore(stream);
        if (read(cursor, rows) != checksum && comparable) {
            throw cursor.changed();
        }
        if (needsMoreColumns(stream)) {
            resumeWider(stream).pump(rows, forgiving(), this);
            return;
        }
        for (int i = 0; i < rows; i++) {
            apply(view(cursor.rowTag(), i));
        }
    }

    /** A row that failed, or that was still in the ring, is stored as it was decoded. */
    private void applyWider(Entry stored, int stream, boolean comparable) throws IOException {
        SplitCursor cursor = resumeAsBefore(stream);
        if (read(cursor, 1) != Events.fold(0, stored.sum(crc)) && comparable) {
            throw cursor.changed();
        }
        try {
            read(resumeWider(stream), 1);
        } catch (BadRecordException tooLargeNow) {
            if (!forgiving()) {
                throw tooLargeNow;
            }
            processor.onControl(Events.of(stream, tooLargeNow, 0));
            return;
        }
        stored.replacePayload(reread.buffer(), reread.length(0));
        apply(stored.retag(Events.tag(stored.tag(), stream)));
    }

    private boolean forgiving() {
        return target.forgiving() || before.excused();
    }

    /** Only a planned batch was read so. From a split's start it has no checksum that would need the same columns. */
    private void rereadRest(int stream) throws IOException {
        Bookmark.OpenSplit open = openSplit(stream);
        SplitCursor cursor = requireNonNull(target.cursors().get(stream));
        cursor.skip(
                open.records() == 0
                        ? target.unreadColumns().get(stream)
                        : processor.ledger(stream).lacking());
        cursor.resume(open);
        if (needsMoreColumns(stream) && cursor.skip(target.unreadColumns().get(stream))) {
            cursor.reopen();
        }
        if (target.outputWasSeen() && cursor.source().hasChanged(open.split())) {
            throw cursor.changed();
        }
        cursor.pump(Long.MAX_VALUE, forgiving(), this);
    }

    /** Takes so many rows, and gives their checksum. */
    private long read(SplitCursor cursor, long rows) throws IOException {
        reread.clear();
        long checksum = 0;
        for (int i = 0; i < rows; i++) {
            BinaryRow row = cursor.next();
            if (row == null) {
                throw cursor.changed();
            }
            reread.add(row);
            checksum = Events.fold(checksum, view(cursor.rowTag(), i).sum(crc));
        }
        return checksum;
    }

    /** Whether today's query reads a column that the journalled rows may lack. */
    private boolean needsMoreColumns(int stream) {
        return !target.unreadColumns()
                .get(stream)
                .containsAll(processor.ledger(stream).lacking());
    }

    /** Goes to a stream's next record, with the columns that it had. */
    private SplitCursor resumeAsBefore(int stream) throws IOException {
        SplitCursor cursor = requireNonNull(target.cursors().get(stream));
        cursor.skip(processor.ledger(stream).lacking());
        cursor.resume(openSplit(stream));
        return cursor;
    }

    /** The same with the columns of today's query, in a cursor that goes beside the other. */
    private SplitCursor resumeWider(int stream) throws IOException {
        SplitCursor cursor = wider.computeIfAbsent(
                stream, unused -> requireNonNull(target.cursors().get(stream)).twin());
        cursor.skip(target.unreadColumns().get(stream));
        processor.ledger(stream).forgetChecksum();
        cursor.resume(openSplit(stream));
        return cursor;
    }

    private Bookmark.OpenSplit openSplit(int stream) {
        return requireNonNull(processor.ledger(stream).openSplit());
    }

    @Override
    public void close() {
        CloseHelper.closeAll(wider.values());
    }

    private Entry view(int tag, int index) {
        return event.wrap(tag, reread.buffer(), reread.offset(index), reread.length(index));
    }

    @Override
    public boolean onRow(int tag, BinaryRow row) {
        target.lifecycle().checkNotHalted();
        apply(event.wrap(tag, row.buffer(), row.offset(), row.length()));
        return true;
    }

    @Override
    public boolean onEvent(Entry control) {
        processor.onControl(control);
        return true;
    }

    private void apply(Entry row) {
        processor.onRow(row, null);
        processor.endRow();
    }

    private void skip(long positions) {
        for (long i = 0; i < positions; i++) {
            processor.onControl(event.wrapEmpty(Entry.VOID));
        }
    }
}
