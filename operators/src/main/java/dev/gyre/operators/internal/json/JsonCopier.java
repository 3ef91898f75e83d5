package dev.gyre.operators.internal.json;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueParser;
import dev.gyre.operators.internal.text.ValuePrinter;

/** Writes JSON again without its spaces and with its fractions as doubles, as Spark does when it gives JSON as text. */
final class JsonCopier {
    private static final Slice NEGATIVE_ZERO = Slice.of("-0");

    private final ValueFormats formats = ValueFormats.ofCast(Settings.DEFAULT);
    private final ValueParser parser = new ValueParser(DataType.DOUBLE, formats);
    private final ValuePrinter printer = new ValuePrinter(DataType.DOUBLE, formats);
    private final RowWriter number = new RowWriter(1, BinaryRow.fixedBytes(1));

    /** Copies the value that the cursor has just begun. */
    SliceBuilder copy(JsonCursor json, JsonToken token, SliceBuilder out) {
        return switch (token) {
            case OBJECT -> copyObject(json, out);
            case ARRAY -> copyArray(json, out);
            case STRING -> JsonStrings.quote(json.text(), out);
            case INTEGER -> json.text().sameBytes(NEGATIVE_ZERO) ? out.appendByte('0') : out.append(json.text());
            case FRACTION -> copyFraction(json.text(), out);
            case TRUE, FALSE, NULL -> out.append(json.text());
        };
    }

    private SliceBuilder copyObject(JsonCursor json, SliceBuilder out) {
        int empty = out.appendByte('{').length();
        for (boolean more = json.firstField(); more; more = json.nextField()) {
            JsonStrings.quote(json.text(), ValueEncoder.separate(out, empty)).appendByte(':');
            copy(json, json.value(), out);
        }
        return out.appendByte('}');
    }

    private SliceBuilder copyArray(JsonCursor json, SliceBuilder out) {
        int empty = out.appendByte('[').length();
        for (boolean more = json.firstElement(); more; more = json.nextElement()) {
            copy(json, json.value(), ValueEncoder.separate(out, empty));
        }
        return out.appendByte(']');
    }

    private SliceBuilder copyFraction(Slice text, SliceBuilder out) {
        parser.parse(text, number, 0);
        if (Double.isFinite(number.row().getDouble(0))) {
            printer.append(number.row(), 0, out);
            return out;
        }
        printer.append(number.row(), 0, out.appendByte('"'));
        return out.appendByte('"');
    }
}
