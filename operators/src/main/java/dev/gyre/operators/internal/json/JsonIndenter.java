package dev.gyre.operators.internal.json;

import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Lays out compact JSON as Spark's option {@code pretty} does: a line for each field, and arrays within a line. */
final class JsonIndenter {
    private JsonIndenter() {}

    static Slice indent(Slice compact, SliceBuilder out) {
        int depth = 0;
        for (int at = 0; at < compact.length(); at++) {
            byte next = compact.byteAt(at);
            switch (next) {
                case '"' -> at = copyString(compact, at, out);
                case ':' -> out.appendText(" : ");
                case '[' -> out.appendText(compact.byteAt(at + 1) == ']' ? "[" : "[ ");
                case ']' -> out.appendText(" ]");
                case '{' -> {
                    out.appendByte(next);
                    depth++;
                    if (compact.byteAt(at + 1) != '}') {
                        newLine(depth, out);
                    }
                }
                case '}' -> {
                    depth--;
                    (compact.byteAt(at - 1) == '{' ? out.appendByte(' ') : newLine(depth, out)).appendByte(next);
                }
                case ',' -> {
                    out.appendByte(next);
                    if (isName(compact, at + 1)) {
                        newLine(depth, out);
                    } else {
                        out.appendByte(' ');
                    }
                }
                default -> out.appendByte(next);
            }
        }
        return out.slice();
    }

    private static boolean isName(Slice json, int at) {
        return json.byteAt(at) == '"' && json.byteAt(closingQuote(json, at) + 1) == ':';
    }

    private static int copyString(Slice json, int quote, SliceBuilder out) {
        int end = closingQuote(json, quote);
        Bytes.append(out, json, quote, end + 1);
        return end;
    }

    private static int closingQuote(Slice json, int quote) {
        int at = quote + 1;
        while (json.byteAt(at) != '"') {
            at += json.byteAt(at) == '\\' ? 2 : 1;
        }
        return at;
    }

    private static SliceBuilder newLine(int depth, SliceBuilder out) {
        out.appendByte('\n');
        for (int i = 0; i < depth; i++) {
            out.appendText("  ");
        }
        return out;
    }
}
