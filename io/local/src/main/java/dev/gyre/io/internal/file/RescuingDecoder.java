package dev.gyre.io.internal.file;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.Row;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rescues data for a format whose files declare their types. A column that a file has in another type, or that the
 * schema lacks, is read as the file has it, and goes to the rescued data whole.
 */
record RescuingDecoder(FileConnector format, StructType schema, ConnectorContext context) implements FileDecoder {
    @Override
    public Ending ending(DataFile file) throws IOException {
        return format.decoder(RescuedData.without(schema, Contexts.formatOptions(context)), context)
                .ending(file);
    }

    @Override
    public SplitReader read(DataFile file) throws IOException {
        FormatOptions options = Contexts.formatOptions(context);
        StructType wanted = RescuedData.without(schema, options);
        List<StructField> stored = Objects.requireNonNullElse(format.infer(List.of(file), context), new StructType())
                .fields();
        StructType misfits = new StructType(stored.stream()
                        .filter(field -> !Schemas.holds(wanted, field))
                        .toList())
                .asNullable();
        StructType fitting = Partitions.without(wanted, misfits.fieldNames());
        StructType both = new StructType(Stream.concat(fitting.fields().stream(), misfits.fields().stream())
                .toList());
        Settings settings = Contexts.settings(context);
        RescuedData rescued = requireNonNull(RescuedData.of(schema, options, file.location(), settings));
        int[] origins = wanted.fieldNames().stream()
                .mapToInt(fitting.fieldNames()::indexOf)
                .toArray();
        Layout[] layouts =
                both.fields().stream().map(field -> Layout.of(field.dataType())).toArray(Layout[]::new);
        RowWriter kept = new RowWriter(wanted.size(), settings.maxRowBytes());
        RowWriter rest = new RowWriter(misfits.size(), settings.maxRowBytes());
        JsonWriter json = new JsonWriter(misfits, settings);
        SplitReader rows = format.decoder(both, context).read(file);
        return new SplitReader() {
            @Override
            public @Nullable Row next() throws IOException {
                Row next = rows.next();
                if (next == null) {
                    return null;
                }
                BinaryRow row = RowView.binary(next);
                kept.reset();
                for (int i = 0; i < origins.length; i++) {
                    if (origins[i] < 0) {
                        kept.setNull(i);
                    } else {
                        kept.copy(i, row, origins[i], layouts[origins[i]]);
                    }
                }
                rest.reset();
                for (int i = fitting.size(); i < layouts.length; i++) {
                    rest.copy(i - fitting.size(), row, i, layouts[i]);
                }
                json.append(rest.row(), rescued.json());
                rescued.reopen();
                return rescued.complete(kept.row());
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }
}
