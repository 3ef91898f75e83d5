package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;

/** Copies rows into ones with room for more columns. */
public final class WidenedRows {
    private final Layout[] layouts;
    private final RowWriter writer;

    public WidenedRows(StructType input, int moreColumns, Settings settings) {
        layouts = input.fields().stream()
                .map(field -> Layout.of(field.dataType()))
                .toArray(Layout[]::new);
        writer = new RowWriter(input.size() + moreColumns, settings.maxRowBytes());
    }

    /** A writer that holds the row's columns, and awaits the others. */
    public RowWriter start(BinaryRow row) {
        writer.reset();
        for (int i = 0; i < layouts.length; i++) {
            writer.copy(i, row, i, layouts[i]);
        }
        return writer;
    }
}
