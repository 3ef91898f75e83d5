package dev.gyre.operators.internal.window;

import dev.gyre.checkpoint.internal.state.SegmentedTable;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.group.GroupRecords;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries rows to their sliding windows without a step for each. A row joins only the groups of its {@link Pane}. When
 * the pane's first window is needed, its groups are merged into the few spans that make up its run of windows. A span is
 * 2<sup>level</sup> neighbouring windows, aligned to that number, and splits in two when its own first window is needed.
 *
 * <pre>
 * level 2              |       4 to 7      |
 * level 1    |  2, 3   |                   |  8, 9   |
 * level 0                                            | 10 |       the spans of a pane that lies in windows 2 to 10
 * </pre>
 *
 * So a row costs one update, a pane's group a merge for each doubling of the overlap, and an emitted group two merges.
 * Nothing is ever subtracted. Panes are segments named by their start, and spans by the end of their first window.
 */
final class Panes {
    private final Windows windows;
    private final GroupRecords records;
    private final Target target;
    private final Level panes;
    private final Level[] levels;
    private final Pane folding;
    private final Slice moved = new Slice();
    private final Cell lateRow = new Cell();

    /** The end of the first window that lacks something held here. */
    private long due;

    /** The groups of the windows themselves, which are level 0. */
    @FunctionalInterface
    interface Target {
        void merge(long window, Slice key, Cell rows);
    }

    Panes(Windows windows, GroupRecords records, OperatorContext context, Target target) {
        this.windows = windows;
        this.records = records;
        this.target = target;
        folding = new Pane(windows);
        panes = new Level(context.state().segments(context.tableName("panes")));
        levels = IntStream.rangeClosed(1, log2(windows.overlap()))
                .mapToObj(level -> new Level(context.state().segments(context.tableName("spans" + level))))
                .toArray(Level[]::new);
        due = findDue();
    }

    /** Adds a row to those of its pane's windows that end after the watermark. */
    void add(Pane pane, long watermark, Slice key, BinaryRow arguments) {
        long first = pane.firstWindowAfter(watermark);
        if (first == pane.firstWindow()) {
            panes.table.open(pane.start(), panes.writer);
            due = Math.min(due, first);
            records.add(panes.writer, key, arguments);
        } else {
            spread(first, pane.lastWindow(), key, records.alone(arguments, lateRow));
            due = findDue();
        }
    }

    /** The end of the first window that {@link #deliver} has something for, or {@link SegmentedTable#NONE}. */
    long due() {
        return due;
    }

    /** Completes the window that is {@link #due}. */
    void deliver() {
        while (panes.table.firstTime() != SegmentedTable.NONE
                && folding.moveTo(panes.table.firstTime()).firstWindow() <= due) {
            move(panes, due, folding.lastWindow(), 0);
        }
        for (int level = levels.length; level > 0; level--) {
            if (level(level).table.firstTime() == due) {
                move(level(level), due, due + ((1L << level) - 1) * windows.slideMicros(), level);
            }
        }
        due = findDue();
    }

    /** Empties the first segment of a table into a run of windows. A span goes to its two halves. */
    private void move(Level from, long first, long last, int level) {
        long time = from.table.firstTime();
        from.table.select(time, from.reader);
        from.reader.scan();
        while (from.reader.next()) {
            Slice key = moved.wrap(from.reader.key());
            Cell rows = records.read(from.reader);
            if (level == 0) {
                spread(first, last, key, rows);
            } else {
                merge(level - 1, first, key, rows);
                merge(level - 1, first + (windows.slideMicros() << (level - 1)), key, rows);
            }
        }
        from.table.drop(time);
    }

    private void spread(long first, long last, Slice key, Cell rows) {
        long slide = windows.slideMicros();
        long number = Math.floorDiv(first, slide);
        long count = (last - first) / slide + 1;
        long done = 0;
        while (done < count) {
            int level = Math.min(Long.numberOfTrailingZeros(number + done), log2(count - done));
            merge(level, first + done * slide, key, rows);
            done += 1L << level;
        }
    }

    private void merge(int level, long window, Slice key, Cell rows) {
        if (level == 0) {
            target.merge(window, key, rows);
            return;
        }
        Level span = level(level);
        span.table.open(window, span.writer);
        records.open(span.writer, key);
        records.merge(span.writer, rows);
    }

    private long findDue() {
        long firstPane = panes.table.firstTime();
        long first = firstPane == SegmentedTable.NONE ? SegmentedTable.NONE : windows.endAfter(firstPane);
        for (Level level : levels) {
            first = Math.min(first, level.table.firstTime());
        }
        return first;
    }

    long rows() {
        return panes.table.rows()
                + Stream.of(levels).mapToLong(level -> level.table.rows()).sum();
    }

    long bytes() {
        return panes.table.bytes()
                + Stream.of(levels).mapToLong(level -> level.table.bytes()).sum();
    }

    private Level level(int level) {
        return levels[level - 1];
    }

    private static int log2(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
    }

    private record Level(SegmentedTable table, StateCursor reader, StateCursor writer) {
        Level(SegmentedTable table) {
            this(table, table.cursor(), table.cursor());
        }
    }
}
