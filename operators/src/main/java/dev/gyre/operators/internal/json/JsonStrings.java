package dev.gyre.operators.internal.json;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.HexFormat;

/** The escapes of JSON strings. */
public final class JsonStrings {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final String CONTROLS = "\b\f\n\r\t";
    private static final String CONTROL_LETTERS = "bfnrt";
    private static final int UNICODE_ESCAPE_BYTES = 6;

    private JsonStrings() {}

    /** Appends text in quotes, escaping no more than JSON demands. */
    public static SliceBuilder quote(Slice text, SliceBuilder out) {
        out.appendByte('"');
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            int next = text.byteAt(i) & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                out.append(text.buffer(), text.offset() + copied, i - copied);
                escape(next, out);
                copied = i + 1;
            }
        }
        return out.append(text.buffer(), text.offset() + copied, text.length() - copied)
                .appendByte('"');
    }

    private static void escape(int character, SliceBuilder out) {
        out.appendByte('\\');
        int control = CONTROLS.indexOf(character);
        if (control >= 0) {
            out.appendByte(CONTROL_LETTERS.charAt(control));
        } else if (character < ' ') {
            out.appendText("u00").appendByte(HEX.toHighHexDigit(character)).appendByte(HEX.toLowHexDigit(character));
        } else {
            out.appendByte(character);
        }
    }

    /** The text of a string whose escapes are known to be well formed. */
    static Slice unescape(byte[] bytes, int start, int end, SliceBuilder out) {
        int at = start;
        while (at < end) {
            if (bytes[at] != '\\') {
                out.appendByte(bytes[at++]);
            } else if (bytes[at + 1] != 'u') {
                int control = CONTROL_LETTERS.indexOf(bytes[at + 1]);
                out.appendByte(control >= 0 ? CONTROLS.charAt(control) : bytes[at + 1]);
                at += 2;
            } else {
                char first = unit(bytes, at);
                at += UNICODE_ESCAPE_BYTES;
                char second = at < end && bytes[at] == '\\' && bytes[at + 1] == 'u' ? unit(bytes, at) : 0;
                boolean pair = Character.isSurrogatePair(first, second);
                out.appendCodePoint(pair ? Character.toCodePoint(first, second) : first);
                at += pair ? UNICODE_ESCAPE_BYTES : 0;
            }
        }
        return out.slice();
    }

    private static char unit(byte[] bytes, int backslash) {
        int unit = 0;
        for (int i = 2; i < UNICODE_ESCAPE_BYTES; i++) {
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[backslash + i]);
        }
        return (char) unit;
    }
}
