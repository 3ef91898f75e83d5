package dev.gyre.io.internal.file;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.SplitReader;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueParser;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Completes the rows of a file with the values that its folders' names give. */
public final class PartitionedReader implements SplitReader {
    private final SplitReader data;
    private final BinaryRow constants;
    private final Layout[] layouts;
    private final boolean[] constant;
    private final RowWriter writer;
    private final RowView view;

    /** The data gives the columns that are not constant, in order. The row of constants has a field for every column. */
    public PartitionedReader(
            StructType schema, boolean[] constant, BinaryRow constants, SplitReader data, int maxBytes) {
        this.data = data;
        this.constants = constants;
        this.constant = constant;
        layouts = schema.fields().stream()
                .map(field -> Layout.of(field.dataType()))
                .toArray(Layout[]::new);
        writer = new RowWriter(schema.size(), maxBytes);
        view = new RowView(schema);
    }

    /** The decoder reads the schema less the columns of the values. */
    static SplitReader open(
            DataFile file,
            FileDecoder decoder,
            StructType schema,
            Map<String, @Nullable String> values,
            Settings settings)
            throws IOException {
        boolean[] constant = new boolean[schema.size()];
        RowWriter constants = new RowWriter(schema.size(), settings.maxRowBytes()).reset();
        ValueFormats formats = ValueFormats.of(FormatOptions.NONE, settings);
        values.forEach((name, value) -> {
            for (int i = 0; i < schema.size(); i++) {
                DataType type = schema.field(i).dataType();
                if (!schema.field(i).name().equalsIgnoreCase(name)) {
                    continue;
                }
                constant[i] = true;
                if (value == null) {
                    constants.setNull(i);
                } else if (!new ValueParser(type, formats).parse(Slice.of(value), constants, i)) {
                    throw new GyreException(
                            "INVALID_PARTITION_VALUE",
                            "The folders of %s give %s the value %s, which is not of the type %s. Declare another type."
                                    .formatted(file.location(), name, Excerpt.of(value), type.sql()));
                }
            }
        });
        return new PartitionedReader(schema, constant, constants.row(), decoder.read(file), settings.maxRowBytes());
    }

    @Override
    public @Nullable Row next() throws IOException {
        Row next = data.next();
        if (next == null) {
            return null;
        }
        BinaryRow read = RowView.binary(next);
        writer.reset();
        int field = 0;
        for (int i = 0; i < layouts.length; i++) {
            if (constant[i]) {
                writer.copy(i, constants, i, layouts[i]);
            } else {
                writer.copy(i, read, field++, layouts[i]);
            }
        }
        return view.wrap(writer.row());
    }

    @Override
    public void close() throws IOException {
        data.close();
    }
}
