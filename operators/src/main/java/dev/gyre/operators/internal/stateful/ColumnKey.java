package dev.gyre.operators.internal.stateful;

import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.cast.Keys;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import java.util.List;

/** A key of plain columns that need no normalizing. It takes no generated code. */
final class ColumnKey extends RowKey {
    private final int[] columns;
    private final Layout[] layouts;
    private final RowWriter writer;

    ColumnKey(List<Part> parts, Settings settings) {
        super(parts);
        columns = parts.stream()
                .mapToInt(part -> ((ColumnRef) part.value()).index())
                .toArray();
        layouts = parts.stream().map(part -> Layout.of(part.value().type())).toArray(Layout[]::new);
        writer = new RowWriter(columns.length, settings.maxRowBytes());
    }

    static boolean serves(List<Expression> values) {
        return values.stream()
                .allMatch(value ->
                        value instanceof ColumnRef && Keys.normalized(value).equals(value));
    }

    @Override
    public boolean read(BinaryRow row) {
        return takeNumber(row) || take(valuesOf(row));
    }

    private BinaryRow valuesOf(BinaryRow row) {

        writer.reset();
        for (int i = 0; i < columns.length; i++) {
            writer.copy(i, row, columns[i], layouts[i]);
        }
        return writer.row();
    }
}
