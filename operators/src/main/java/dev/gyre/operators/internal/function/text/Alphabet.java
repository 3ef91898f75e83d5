package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes bytes as characters that each hold a few bits, and reads them back. */
public final class Alphabet {
    public static final Alphabet LOWER_HEX = new Alphabet("0123456789abcdef", 2);
    static final Alphabet HEX = new Alphabet("0123456789ABCDEF", 2);
    static final Alphabet BASE32 = new Alphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 8);
    public static final Alphabet BASE64 =
            new Alphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 4);

    private static final byte PAD = '=';
    private static final byte FOREIGN = -1;

    private final String digits;
    private final int bitsPerDigit;
    private final int groupLength;
    private final byte[] values = new byte[256];

    private Alphabet(String digits, int groupLength) {
        this.digits = digits;
        this.groupLength = groupLength;
        bitsPerDigit = Integer.numberOfTrailingZeros(digits.length());
        Arrays.fill(values, FOREIGN);
        // An alphabet that has only one case is read in both.
        for (String spelling : List.of(digits.toLowerCase(Locale.ROOT), digits)) {
            for (int i = 0; i < spelling.length(); i++) {
                values[spelling.charAt(i)] = (byte) i;
            }
        }
    }

    /** Appends all the bytes on one line. */
    public SliceBuilder encode(Slice bytes, SliceBuilder out) {
        return encode(bytes, 0, bytes.length(), out);
    }

    /** Appends some of the bytes, padded to whole groups of digits. */
    public SliceBuilder encode(Slice bytes, int from, int to, SliceBuilder out) {
        int start = out.length();
        int pending = 0;
        int pendingBits = 0;
        for (int at = from; at < to; at++) {
            pending = pending << Byte.SIZE | (bytes.byteAt(at) & 0xFF);
            for (pendingBits += Byte.SIZE; pendingBits >= bitsPerDigit; pendingBits -= bitsPerDigit) {
                out.appendByte(digit(pending >> (pendingBits - bitsPerDigit)));
            }
        }
        if (pendingBits > 0) {
            out.appendByte(digit(pending << (bitsPerDigit - pendingBits)));
        }
        while ((out.length() - start) % groupLength != 0) {
            out.appendByte(PAD);
        }
        return out;
    }

    /**
     * Appends what the text stands for, passing over whatever is not a digit, and says whether it ended properly.
     *
     * @param leadingZeros how many zero digits to assume before the text
     */
    boolean decode(Slice text, int leadingZeros, SliceBuilder out) {
        int pending = 0;
        int pendingBits = leadingZeros * bitsPerDigit;
        int count = leadingZeros;
        int pads = 0;
        for (int at = 0; at < text.length(); at++) {
            int value = values[text.byteAt(at) & 0xFF];
            if (value == FOREIGN) {
                pads += text.byteAt(at) == PAD ? 1 : 0;
                continue;
            }
            if (pads > 0) {
                return false;
            }
            count++;
            pending = pending << bitsPerDigit | value;
            pendingBits += bitsPerDigit;
            if (pendingBits >= Byte.SIZE) {
                pendingBits -= Byte.SIZE;
                out.appendByte(pending >> pendingBits);
            }
        }
        return pendingBits < bitsPerDigit && (pads == 0 || pads == Math.floorMod(-count, groupLength));
    }

    /** The bytes that the text stands for, or null if it has anything but digits, padding and white space. */
    public @Nullable Slice decodeStrictly(Slice text, SliceBuilder out) {
        return covers(text, true) && decode(text, 0, out) ? out.slice() : null;
    }

    /** Whether there is nothing but digits and, if allowed, padding and white space. */
    boolean covers(Slice text, boolean allowsPadding) {
        for (int at = 0; at < text.length(); at++) {
            byte character = text.byteAt(at);
            if (values[character & 0xFF] == FOREIGN
                    && !(allowsPadding && (character == PAD || Character.isWhitespace(character)))) {
                return false;
            }
        }
        return true;
    }

    private char digit(int bits) {
        return digits.charAt(bits & (digits.length() - 1));
    }
}
