package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.over.timeline.Generation.Column;
import dev.gyre.operators.internal.over.timeline.Generation.Placement;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Rewrites the records of one earlier generation for the current one, each when it is first read. */
final class Migration {
    private final Blueprint blueprint;
    private final List<Column> columns;
    private final RowFormat oldFormat;
    private final RowFormat format;
    private final int[] oldColumns;
    private final List<List<@Nullable Placement>> oldPlaces = new ArrayList<>();
    private final BinaryRow oldRow;
    private final RowWriter row;
    private final Cell oldCell = new Cell();
    private final Cell cell = new Cell();
    private final SliceBuilder record = new SliceBuilder(Integer.MAX_VALUE);

    Migration(Generation old, Blueprint blueprint) {
        Generation current = blueprint.generations().get(blueprint.number());
        this.blueprint = blueprint;
        columns = current.columns();
        oldFormat = new RowFormat(old.columns());
        format = new RowFormat(columns);
        oldColumns = columns.stream().mapToInt(old.columns()::indexOf).toArray();
        oldRow = oldFormat.newView();
        row = new RowWriter(columns.size(), Integer.MAX_VALUE);
        blueprint.groups().forEach(group -> oldPlaces.add(new ArrayList<>()));
        for (Placement now : current.features()) {
            Placement before = old.feature(now.name());
            oldPlaces.get(now.group()).add(before != null && before.since() == now.since() ? before : null);
        }
    }

    /** Rewrites a head or a leaf, and keeps so many bytes of its trailer. */
    void rows(StateCursor cursor, int trailerBytes) {
        UnsafeBuffer in = cursor.value();
        record.clear().append(in, 0, Node.HEADER_BYTES);
        int at = Node.HEADER_BYTES;
        for (int left = Node.count(in); left > 0; left--) {
            BinaryRow converted = convert(oldFormat.read(in, at, oldRow));
            int to = record.extend(format.bytes(converted));
            format.write(record.buffer().byteArray(), to, in.getLong(at), in.getInt(at + Node.ENTRY_TAG), converted);
            at += oldFormat.bytesAt(in, at);
        }
        record.append(in, at, trailerBytes);
        store(cursor);
    }

    void branch(StateCursor cursor) {
        UnsafeBuffer in = cursor.value();
        record.clear().append(in, 0, Node.HEADER_BYTES);
        int at = Node.HEADER_BYTES;
        for (int left = Node.count(in); left > 0; left--) {
            int to = record.length();
            int bytes = in.getInt(at + Node.ENTRY_LENGTH);
            record.append(in, at, Branch.SUMMARIES);
            for (int group = 0; bytes > Branch.SUMMARIES && group < oldPlaces.size(); group++) {
                appendSummary(in, at, group);
            }
            Branch.finish(record, to);
            at += bytes;
        }
        store(cursor);
    }

    private BinaryRow convert(BinaryRow old) {
        row.reset();
        for (int i = 0; i < oldColumns.length; i++) {
            if (oldColumns[i] < 0) {
                row.setNull(i);
            } else {
                row.copy(i, old, oldColumns[i], columns.get(i).hasBytes() ? Layout.SLICE : Layout.LONG);
            }
        }
        return row.row();
    }

    private void appendSummary(UnsafeBuffer in, int entry, int group) {
        Accumulators accumulators = blueprint.groups().get(group).accumulators();
        cell.clear(accumulators.fixedBytes());
        try {
            for (int call = 0; call < accumulators.size(); call++) {
                Placement old = oldPlaces.get(group).get(call);
                if (old != null && Branch.summary(in, entry, old.group(), oldCell)) {
                    accumulators.adopt(call, cell, oldCell, old.offset());
                }
            }
            Branch.appendSummary(record, cell);
        } catch (DataException failure) {
            Branch.appendFailure(record, failure);
        }
    }

    private void store(StateCursor cursor) {
        Node.stamp(record.buffer(), blueprint.number());
        cursor.resize(record.length()).putBytes(0, record.buffer(), 0, record.length());
    }
}
