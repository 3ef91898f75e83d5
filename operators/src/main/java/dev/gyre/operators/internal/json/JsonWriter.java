package dev.gyre.operators.internal.json;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ValueFormats;
import java.util.List;

/** Writes values of one type as JSON, exactly as Spark's {@code toJSON} and {@code to_json} do. For one thread. */
public final class JsonWriter {
    public static final List<String> KEYS = FormatOptions.keys(ValueFormats.KEYS, List.of("ignoreNullFields"));

    private final ValueEncoder encoder;
    private final SliceBuilder text;
    private final Slice bytes = new Slice();

    /** The type is a struct, an array or a map. */
    public JsonWriter(DataType type, Settings settings) {
        this(type, FormatOptions.NONE, settings);
    }

    public JsonWriter(DataType type, FormatOptions options, Settings settings) {
        text = new SliceBuilder(settings.maxRowBytes());
        encoder = new ValueEncoder(
                type, ValueFormats.forWriting(options, settings), options.flag("ignoreNullFields", true), settings);
    }

    /** A row as one object, valid until the next call. */
    public Slice write(BinaryRow row) {
        return write(row.bytes(bytes));
    }

    /** The bytes of a struct, array or map as JSON, valid until the next call. */
    public Slice write(Slice value) {
        encoder.appendNested(value, text.clear());
        return text.slice();
    }

    public void append(BinaryRow row, SliceBuilder out) {
        encoder.appendNested(row.bytes(bytes), out);
    }
}
