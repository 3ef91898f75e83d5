package dev.gyre.operators.internal.csv;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValuePrinter;
import java.util.HexFormat;

/** The text of a value in a cell. Bytes, arrays, maps and structs are written as Spark's {@code to_csv} writes them. */
final class CellPrinter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final ValueKind kind;
    private final ValuePrinter printer;
    private final CellPrinter[] parts;
    private final Slice nullValue;
    private final Slice bytes = new Slice();
    private final BinaryRow fields;
    private final BinaryRow keys = new BinaryRow(0);
    private final BinaryRow elements = new BinaryRow(0);

    CellPrinter(DataType type, ValueFormats formats, Slice nullValue) {
        this.nullValue = nullValue;
        kind = ValueKind.of(type);
        printer = new ValuePrinter(type, formats);
        parts = Types.parts(type).stream()
                .map(part -> new CellPrinter(part, formats, nullValue))
                .toArray(CellPrinter[]::new);
        fields = new BinaryRow(parts.length);
    }

    boolean isText() {
        return kind == ValueKind.STRING;
    }

    SliceBuilder append(BinaryRow row, int index, SliceBuilder out) {
        return switch (kind) {
            case BINARY ->
                appendBytes(row.getSlice(index, bytes), out.appendByte('[')).appendByte(']');
            case ARRAY ->
                appendItems(elements.wrapArray(row.getSlice(index, bytes)), out.appendByte('['))
                        .appendByte(']');
            case STRUCT ->
                appendItems(fields.wrap(row.getSlice(index, bytes)), out.appendByte('{'))
                        .appendByte('}');
            case MAP ->
                appendEntries(fields.wrap(row.getSlice(index, bytes)), out.appendByte('{'))
                        .appendByte('}');
            default -> printer.append(row, index, out);
        };
    }

    private static SliceBuilder appendBytes(Slice value, SliceBuilder out) {
        for (int i = 0; i < value.length(); i++) {
            (i == 0 ? out : out.appendByte(' '))
                    .appendByte(HEX.toHighHexDigit(value.byteAt(i)))
                    .appendByte(HEX.toLowHexDigit(value.byteAt(i)));
        }
        return out;
    }

    private SliceBuilder appendItems(BinaryRow items, SliceBuilder out) {
        for (int i = 0; i < items.size(); i++) {
            parts[kind == ValueKind.STRUCT ? i : 0].appendAfter(i == 0 ? "" : ",", items, i, out);
        }
        return out;
    }

    private SliceBuilder appendEntries(BinaryRow halves, SliceBuilder out) {
        keys.wrapArray(halves.getSlice(0, bytes));
        elements.wrapArray(halves.getSlice(1, bytes));
        for (int i = 0; i < keys.size(); i++) {
            parts[0].appendAfter(i == 0 ? "" : ",", keys, i, out);
            parts[1].appendAfter(" ->", elements, i, out);
        }
        return out;
    }

    private void appendAfter(String mark, BinaryRow row, int index, SliceBuilder out) {
        out.appendText(mark);
        if (!mark.isEmpty() && (!row.isNull(index) || nullValue.length() > 0)) {
            out.appendByte(' ');
        }
        if (row.isNull(index)) {
            out.append(nullValue);
        } else {
            append(row, index, out);
        }
    }
}
