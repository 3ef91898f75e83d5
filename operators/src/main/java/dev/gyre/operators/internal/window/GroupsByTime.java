package dev.gyre.operators.internal.window;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.memory.PackedRecords;
import dev.gyre.checkpoint.internal.state.SegmentedTable;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.group.GroupInput;
import dev.gyre.operators.internal.aggregate.group.GroupKey;
import dev.gyre.operators.internal.aggregate.group.GroupRecords;
import dev.gyre.operators.internal.aggregate.group.GroupVisitor;
import dev.gyre.operators.internal.aggregate.group.PackedGroups;
import dev.gyre.operators.internal.aggregate.group.WaitingRows;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The groups of many times, such as the ends of windows, which leave in the order of the times. A group stays in the first of
 * three places that had room for it, and no answer depends on which:
 *
 * <ol>
 *   <li>{@link PackedGroups}, the fastest, for the first groups of a few times;
 *   <li>its time's segment of the store, which spills and is dropped whole;
 *   <li>the {@link Crowd}, when there are too many segments.
 * </ol>
 */
final class GroupsByTime implements WaitingRows.Stored {
    /** The time of no group, which is after all others. */
    static final long NONE = SegmentedTable.NONE;

    private final GroupRecords records;
    private final int mostSegments;
    private final PackedGroups packed;
    private final SegmentedTable segments;
    private final StateCursor writer;
    private final StateCursor reader;
    private final Crowd crowd;
    private final Slice scanned = new Slice();

    private @Nullable Listener listener;
    private @Nullable WaitingRows waiting;

    /** Hears of each group that was written, with a cursor that may write it. */
    @FunctionalInterface
    interface Listener {
        void onChanged(StateCursor group, long time, Slice key);
    }

    /** How much heap the groups of one operator may take. */
    record Room(PackedRecords.Allowance packed, int segments) {
        /** A segment takes about 256 bytes. */
        private static final int SEGMENTS = 1 << 14;

        static Room usual() {
            return new Room(new PackedRecords.Allowance(PackedGroups.HEAP_BYTES), SEGMENTS);
        }
    }

    GroupsByTime(String name, GroupRecords records, Room room, OperatorContext context) {
        this.records = records;
        mostSegments = room.segments();
        segments = context.state().segments(context.tableName(name));
        writer = segments.cursor();
        reader = segments.cursor();

        crowd = new Crowd(name, context);
        packed = new PackedGroups(segments, records, room.packed(), this::mayPack, context);
    }

    /** Tells of every change from now on. No group is then packed. */
    void report(Listener changes) {
        listener = changes;
    }

    /** Lets rows wait, so that their groups are fetched together. Nothing may then be merged into these groups. */
    void allowWaiting(GroupInput input) {
        waiting = new WaitingRows(input, records, packed, this);
    }

    private boolean mayPack(long time) {
        return listener == null && !segments.has(time) && crowd.rows() == 0;
    }

    /** Adds a row to the group of its key. A {@code DataException} leaves no trace. */
    void add(long time, GroupKey keys, BinaryRow row, BinaryRow arguments) {
        if (waiting != null && keys.isNumber(row)) {
            waiting.add(time, keys.number(row), arguments);
        } else {
            add(time, keys.of(row), arguments);
        }
    }

    /** Adds rows that are their own arguments, and lie at even steps. They must be allowed to wait. */
    void addRun(long time, GroupKey keys, BinaryRow first, int stride, int count) {
        requireNonNull(waiting).addRun(time, keys, first, stride, count);
    }

    void add(long time, Slice key, BinaryRow arguments) {
        if (waiting != null) {
            waiting.add(time, key, arguments);
        } else if (!packed.add(time, key, arguments)) {
            addToStored(time, key, arguments);
        }
    }

    @Override
    public StateCursor cursorIn(long time) {
        return segments.select(time, writer) ? writer : crowd.cursor();
    }

    @Override
    public void addToStored(long time, Slice key, BinaryRow arguments) {
        if (isCrowded(time, key)) {
            if (records.add(crowd.cursor(), crowd.keyOf(time, key), arguments)) {
                crowd.admit(time, key);
            }
            changed(crowd.cursor(), time, key);
        } else {
            segments.open(time, writer);
            records.add(writer, key, arguments);
            changed(writer, time, key);
        }
    }

    /** Takes later rows into a group. */
    void merge(long time, Slice key, Cell later) {
        if (packed.merge(time, key, later)) {
            return;
        }
        StateCursor group = isCrowded(time, key) ? crowd.cursor() : writer;
        if (group.equals(writer)) {
            segments.open(time, writer);
            records.open(writer, key);
        } else if (records.open(group, crowd.keyOf(time, key))) {
            crowd.admit(time, key);
        }
        records.merge(group, later);
        changed(group, time, key);
    }

    /** The same, as no change to tell of. */
    void mergeSilently(long time, Slice key, Cell later) {
        Listener told = listener;
        listener = told == null ? null : (group, ofTime, ofKey) -> {};
        merge(time, key, later);
        listener = told;
    }

    private boolean isCrowded(long time, Slice key) {
        return crowd.find(time, key) || (segments.count() >= mostSegments && !segments.has(time));
    }

    private void changed(StateCursor group, long time, Slice key) {
        if (listener != null) {
            listener.onChanged(group, time, key);
        }
    }

    /** Raises what adding the row to a group would. */
    void check(long time, Slice key, BinaryRow arguments) {
        Cell cell = packed.find(time, key);
        StateCursor stored = cell == null ? findStored(time, key) : null;
        records.check(stored == null ? cell : records.read(stored), arguments);
    }

    /** A cursor on a group that is not packed, or null. */
    @Nullable
    StateCursor findStored(long time, Slice key) {
        if (segments.select(time, writer) && GroupRecords.find(writer, key)) {
            return writer;
        }
        return crowd.find(time, key) ? crowd.cursor() : null;
    }

    long firstTime() {
        flushWaiting();
        long first = Math.min(packed.table().firstTime(), segments.firstTime());
        return crowd.rows() == 0 ? first : Math.min(first, crowd.leaving().nextTime());
    }

    /** Removes the groups of a time that no other is before. A visitor first gets them in the order of their creation. */
    void remove(long time, @Nullable GroupVisitor visitor) {
        flushWaiting();
        if (visitor != null) {
            visit(time, visitor, crowd.leaving(), true);
        }
        while (crowd.poll(crowd.leaving(), time)) {
            crowd.cursor().delete();
        }
        packed.drop(time);
        segments.drop(time);
    }

    /** Visits all groups, by time and then in the order of their creation, with the visitor that is given for each time. */
    void visitAll(LongFunction<GroupVisitor> visitors) {
        flushWaiting();
        TimerQueue crowded = crowd.list();
        for (long time = firstTime(); time != NONE; ) {
            visit(time, visitors.apply(time), crowded, false);
            time = Math.min(Math.min(packed.table().timeAfter(time), segments.timeAfter(time)), crowded.nextTime());
        }
    }

    /** A time can have groups both in a segment and in the crowd, as when room was made while it was open. */
    private void visit(long time, GroupVisitor visitor, TimerQueue crowded, boolean leaving) {
        packed.visit(time, visitor);
        boolean inSegment = segments.select(time, reader);
        if (inSegment) {
            reader.scan();
            inSegment = reader.next();
        }
        boolean inCrowd = crowd.poll(crowded, time);
        StateCursor other = crowd.cursor();
        while (inSegment || inCrowd) {
            if (inSegment && (!inCrowd || reader.sequence() < other.sequence())) {
                visitor.visit(reader.sequence(), scanned.wrap(reader.key()), records.read(reader));
                inSegment = reader.next();
            } else {
                visitor.visit(other.sequence(), crowd.polledKey(), records.read(other));
                if (leaving) {
                    other.delete();
                }
                inCrowd = crowd.poll(crowded, time);
            }
        }
    }

    /** A cursor in the segment of the last row, which is nearly always that of the next ones, if fetching ahead pays. */
    @Nullable
    StateCursor toFetchFrom() {
        return KeyedLookup.ifLarge(segments, writer);
    }

    /** Brings the store up to date. */
    void flush() {
        flushWaiting();
        packed.table().flush();
    }

    int doWork() {
        return packed.table().doWork();
    }

    long rows() {
        flushWaiting();
        return packed.table().rows() + segments.rows() + crowd.rows();
    }

    long writtenPacked() {
        return packed.table().written();
    }

    long removed() {
        return packed.table().removed() + segments.removed() + crowd.removed();
    }

    long bytes() {
        return packed.table().bytes() + segments.bytes() + crowd.bytes();
    }

    private void flushWaiting() {
        if (waiting != null) {
            waiting.flush();
        }
    }
}
