package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.jspecify.annotations.Nullable;

/** Base64 in its standard alphabet and on one line. The JDK's allocates, or needs whole arrays. */
public final class Base64Text {
    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    private static final int BITS = 6;
    private static final byte[] VALUES = new byte[256];

    static {
        for (int character = 0; character < VALUES.length; character++) {
            VALUES[character] = (byte) ALPHABET.indexOf(character);
        }
    }

    private Base64Text() {}

    public static SliceBuilder encode(Slice bytes, SliceBuilder out) {
        for (int at = 0; at < bytes.length(); at += 3) {
            int count = Math.min(3, bytes.length() - at);
            int group = 0;
            for (int i = 0; i < 3; i++) {
                group = group << Byte.SIZE | (i < count ? bytes.byteAt(at + i) & 0xFF : 0);
            }
            for (int i = 0; i < 4; i++) {
                out.appendByte(i <= count ? ALPHABET.charAt((group >>> (BITS * (3 - i))) & 0x3F) : '=');
            }
        }
        return out;
    }

    /** The bytes, or null if the text is not Base64. Its padding may be left out. */
    public static @Nullable Slice decode(Slice text, SliceBuilder out) {
        int end = text.length();
        while (text.length() % 4 == 0 && end > 0 && end > text.length() - 2 && text.byteAt(end - 1) == '=') {
            end--;
        }
        int pending = 0;
        int pendingBits = 0;
        for (int at = 0; at < end; at++) {
            int value = VALUES[text.byteAt(at) & 0xFF];
            if (value < 0) {
                return null;
            }
            pending = pending << BITS | value;
            pendingBits += BITS;
            if (pendingBits >= Byte.SIZE) {
                pendingBits -= Byte.SIZE;
                out.appendByte(pending >>> pendingBits);
            }
        }
        return pendingBits == BITS ? null : out.slice();
    }
}
