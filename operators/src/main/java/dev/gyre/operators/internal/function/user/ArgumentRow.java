package dev.gyre.operators.internal.function.user;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Value;

/** The arguments of one call site as a {@link Row}, which is valid only during the call. */
public final class ArgumentRow {
    private final RowWriter writer;
    private final RowView view;

    public ArgumentRow(StructType parameters, Settings settings) {
        writer = new RowWriter(parameters.size(), settings.maxRowBytes());
        view = new RowView(parameters);
    }

    Row of(Value[] arguments) {
        writer.reset();
        for (int i = 0; i < arguments.length; i++) {
            arguments[i].write(writer, i);
        }
        return view.wrap(writer.row());
    }

    void expire() {
        view.expire();
    }
}
