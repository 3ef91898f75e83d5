package dev.gyre.engine.internal.runtime.recovery;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.RowBatch;
import dev.gyre.engine.internal.runtime.stage.StreamInfo;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import java.util.List;
import java.util.stream.IntStream;

/** Gives journalled rows the columns that their stream has now: by name, and null where a column is new. */
final class RowMigration {
    private static final int NEW = -1;

    private final StreamInfo stream;
    private final StructType before;
    private final int[] origins;
    private final BinaryRow old;
    private final RowWriter writer;
    private final RowBatch converted = new RowBatch();

    RowMigration(StreamInfo stream, StructType before) {
        this.stream = stream;
        this.before = before;
        origins = stream.schema().fields().stream().mapToInt(this::origin).toArray();
        old = new BinaryRow(before.size());
        writer = new RowWriter(origins.length, Integer.MAX_VALUE);
    }

    private int origin(StructField field) {
        int index = IntStream.range(0, before.size())
                .filter(i -> before.field(i).name().equalsIgnoreCase(field.name()))
                .findFirst()
                .orElse(NEW);
        boolean fits =
                index == NEW ? field.nullable() : widens(before.field(index).dataType(), field.dataType());
        if (!fits) {
            throw new GyreException(
                    "STATE_SCHEMA_NOT_COMPATIBLE",
                    ("The journal holds rows of %s as (%s), which cannot fill the column %s. Start the query once with the"
                                    + " old schema and stop it, and then change the schema.")
                            .formatted(stream.key(), before.toDDL(), field.toDDL()));
        }
        return index;
    }

    private static boolean widens(DataType from, DataType to) {
        List<DataType> whole = List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT);
        return from.equals(to) || (whole.contains(from) && whole.indexOf(to) > whole.indexOf(from));
    }

    /** The converted payload, valid until the next call. */
    RowBatch convert(Entry row) {
        old.wrap(row.buffer(), row.offset(), Events.rowBytes(row));
        writer.reset();
        for (int i = 0; i < origins.length; i++) {
            if (origins[i] == NEW) {
                writer.setNull(i);
            } else {
                writer.copy(
                        i, old, origins[i], Layout.of(before.field(origins[i]).dataType()));
            }
        }
        converted.clear();
        converted.add(writer.row());
        if (Events.has(row, Events.NAMED)) {
            converted.extendLast(Events.sender(row));
            converted.extendLast(Events.senderSequence(row));
        }
        return converted;
    }
}
