package dev.gyre.io.internal.file;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonStrings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.FormatOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The column that keeps, as a JSON object, whatever of a record its other columns could not take, with the file's path.
 * An instance completes the rows of one file.
 */
public final class RescuedData {
    public static final String KEY = "rescuedDataColumn";

    private static final Slice FILE_PATH = Slice.of("_file_path");

    private final int column;
    private final Layout[] layouts;
    private final Slice location;
    private final SliceBuilder json;
    private final RowWriter writer;
    private final RowView view;

    private RescuedData(StructType schema, int column, String location, Settings settings) {
        this.column = column;
        this.location = Slice.of(location);
        layouts = schema.fields().stream()
                .map(field -> Layout.of(field.dataType()))
                .toArray(Layout[]::new);
        json = new SliceBuilder(settings.maxRowBytes());
        writer = new RowWriter(schema.size(), settings.maxRowBytes());
        view = new RowView(schema);
    }

    /** Null if the schema has no such column. */
    public static @Nullable RescuedData of(
            StructType schema, FormatOptions options, String location, Settings settings) {
        int column = columnIn(schema, options);
        return column < 0 ? null : new RescuedData(schema, column, location, settings);
    }

    static StructType addTo(StructType schema, FormatOptions options) {
        String name = options.get(KEY);
        return name == null || columnIn(schema, options) >= 0 ? schema : schema.add(name, DataType.STRING);
    }

    /** The columns that a record's own values fill. */
    public static StructType without(StructType schema, FormatOptions options) {
        int column = columnIn(schema, options);
        return column < 0
                ? schema
                : Partitions.without(schema, List.of(schema.field(column).name()));
    }

    private static int columnIn(StructType schema, FormatOptions options) {
        for (int i = 0; i < schema.size(); i++) {
            if (schema.field(i).name().equalsIgnoreCase(options.get(KEY))) {
                if (schema.field(i).dataType() != DataType.STRING) {
                    throw options.invalid(KEY, "the name of a STRING column, or a new name");
                }
                return i;
            }
        }
        return -1;
    }

    public void add(Slice name, Slice text) {
        JsonStrings.quote(name, json.appendByte(json.length() == 0 ? '{' : ',')).appendByte(':');
        JsonStrings.quote(text, json);
    }

    /** The object so far, without its closing brace. It is empty at the start of each record. */
    public SliceBuilder json() {
        return json;
    }

    /** Takes the end off a whole object that was written to {@link #json}, and drops it if it has no field. */
    public void reopen() {
        json.truncate(json.length() <= "{}".length() ? 0 : json.length() - 1);
    }

    /** The row with what has been rescued in its place, valid until the next call. */
    public Row complete(BinaryRow others) {
        writer.reset();
        for (int i = 0; i < layouts.length; i++) {
            if (i != column) {
                writer.copy(i, others, i < column ? i : i - 1, layouts[i]);
            } else if (json.length() == 0) {
                writer.setNull(i);
            } else {
                add(FILE_PATH, location);
                writer.setSlice(i, json.appendByte('}').slice());
            }
        }
        json.clear();
        return view.wrap(writer.row());
    }
}
