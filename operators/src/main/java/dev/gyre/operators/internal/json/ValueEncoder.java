package dev.gyre.operators.internal.json;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.cast.NumberText;
import dev.gyre.operators.internal.function.text.Alphabet;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValuePrinter;

/** Appends the JSON of one place in a schema. */
final class ValueEncoder {
    private static final Slice NULL = Slice.of("null");

    private final ValueKind kind;
    private final boolean ignoreNullFields;
    private final ValuePrinter printer;
    private final SliceBuilder scratch;
    private final Slice bytes = new Slice();

    /** For a struct its fields, for an array its element, for a map its key and value. */
    private final ValueEncoder[] parts;

    /** Each of a struct's names, in quotes and with its colon. */
    private final Slice[] labels;

    private final BinaryRow fields;
    private final BinaryRow keys = new BinaryRow(0);
    private final BinaryRow elements = new BinaryRow(0);

    ValueEncoder(DataType type, ValueFormats formats, boolean ignoreNullFields, Settings settings) {
        this.ignoreNullFields = ignoreNullFields;
        kind = ValueKind.of(type);
        printer = new ValuePrinter(type, formats);
        scratch = new SliceBuilder(settings.maxRowBytes());
        parts = Types.parts(type).stream()
                .map(part -> new ValueEncoder(part, formats, ignoreNullFields, settings))
                .toArray(ValueEncoder[]::new);
        labels = type instanceof StructType struct
                ? struct.fieldNames().stream()
                        .map(name -> label(name, settings))
                        .toArray(Slice[]::new)
                : new Slice[0];
        fields = new BinaryRow(parts.length);
    }

    private static Slice label(String name, Settings settings) {
        SliceBuilder label = new SliceBuilder(settings.maxRowBytes());
        JsonStrings.quote(Slice.of(name), label);
        return label.appendByte(':').slice();
    }

    private void append(BinaryRow row, int index, SliceBuilder out) {
        if (row.isNull(index)) {
            out.append(NULL);
            return;
        }
        switch (kind) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> printer.append(row, index, out);
            case FLOAT -> appendFloating(row, index, Float.isFinite(row.getFloat(index)), out);
            case DOUBLE -> appendFloating(row, index, Double.isFinite(row.getDouble(index)), out);
            case STRING -> JsonStrings.quote(row.getSlice(index, bytes), out);
            case BINARY ->
                Alphabet.BASE64
                        .encode(row.getSlice(index, bytes), out.appendByte('"'))
                        .appendByte('"');
            case DATE, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL ->
                appendQuoted(row, index, out);
            case ARRAY, MAP, STRUCT -> appendNested(row.getSlice(index, bytes), out);
        }
    }

    private void appendFloating(BinaryRow row, int index, boolean finite, SliceBuilder out) {
        if (finite) {
            printer.append(row, index, out);
        } else {
            appendQuoted(row, index, out);
        }
    }

    private void appendQuoted(BinaryRow row, int index, SliceBuilder out) {
        printer.append(row, index, scratch.clear());
        JsonStrings.quote(scratch.slice(), out);
    }

    void appendNested(Slice value, SliceBuilder out) {
        switch (kind) {
            case STRUCT -> appendStruct(fields.wrap(value), out);
            case MAP -> appendMap(fields.wrap(value), out);
            default -> appendArray(elements.wrapArray(value), out);
        }
    }

    private void appendStruct(BinaryRow struct, SliceBuilder out) {
        int empty = out.appendByte('{').length();
        for (int i = 0; i < parts.length; i++) {
            if (!ignoreNullFields || !struct.isNull(i)) {
                parts[i].append(struct, i, separate(out, empty).append(labels[i]));
            }
        }
        out.appendByte('}');
    }

    private void appendArray(BinaryRow array, SliceBuilder out) {
        int empty = out.appendByte('[').length();
        for (int i = 0; i < array.size(); i++) {
            parts[0].append(array, i, separate(out, empty));
        }
        out.appendByte(']');
    }

    private void appendMap(BinaryRow halves, SliceBuilder out) {
        keys.wrapArray(halves.getSlice(0, bytes));
        elements.wrapArray(halves.getSlice(1, bytes));
        int empty = out.appendByte('{').length();
        for (int i = 0; i < keys.size(); i++) {
            parts[0].appendKey(keys, i, separate(out, empty));
            parts[1].append(elements, i, out.appendByte(':'));
        }
        out.appendByte('}');
    }

    /** Spark spells a key as it holds it, so a date is its number of days, and a timestamp its microseconds. */
    private void appendKey(BinaryRow row, int index, SliceBuilder out) {
        if (kind.isTime() || kind == ValueKind.DAY_TIME_INTERVAL || kind == ValueKind.YEAR_MONTH_INTERVAL) {
            NumberText.append(out.appendByte('"'), row.getLong(index)).appendByte('"');
        } else if (kind.isNested()) {
            appendNested(row.getSlice(index, bytes), scratch.clear());
            JsonStrings.quote(scratch.slice(), out);
        } else if (kind == ValueKind.BINARY) {
            append(row, index, out);
        } else {
            appendQuoted(row, index, out);
        }
    }

    /** Adds a comma, unless the object or array is still empty. */
    static SliceBuilder separate(SliceBuilder out, int lengthWhenEmpty) {
        return out.length() == lengthWhenEmpty ? out : out.appendByte(',');
    }
}
