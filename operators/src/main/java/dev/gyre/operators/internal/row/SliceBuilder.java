package dev.gyre.operators.internal.row;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/** Bytes on the heap that grow as they are appended to, up to a limit, and keep their capacity when cleared. */
public final class SliceBuilder {
    private static final int INITIAL_CAPACITY = 64;
    private static final int MOST_BYTES_BY_WORDS = 32;

    private final int maxBytes;
    private final Slice result = new Slice();
    private UnsafeBuffer buffer = new UnsafeBuffer(new byte[INITIAL_CAPACITY]);
    private int length;

    public SliceBuilder(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    public SliceBuilder clear() {
        return truncate(0);
    }

    public SliceBuilder truncate(int newLength) {
        length = newLength;
        return this;
    }

    public int length() {
        return length;
    }

    /** The current storage, which growing replaces. */
    public UnsafeBuffer buffer() {
        return buffer;
    }

    /** Adds bytes of unspecified content, and gives the offset of the first. */
    public int extend(long bytes) {
        int start = length;
        long end = start + bytes;
        if (end > buffer.capacity()) {
            grow(end);
        }
        length = (int) end;
        return start;
    }

    /** Makes room for so many more bytes, which refuses too long a value before it is built. */
    public void reserve(long bytes) {
        truncate(extend(bytes));
    }

    private void grow(long needed) {
        if (needed > maxBytes) {
            throw new DataException(
                    "ROW_TOO_LARGE", Limit.ROW_BYTES.exceeded("A row or value of " + needed + " bytes", maxBytes));
        }
        int capacity = (int) Math.min(maxBytes, Math.max(needed, 2L * buffer.capacity()));
        buffer = new UnsafeBuffer(Arrays.copyOf(buffer.byteArray(), capacity));
    }

    public SliceBuilder appendByte(int value) {
        int at = extend(1);
        buffer.putByte(at, (byte) value);
        return this;
    }

    public SliceBuilder appendLong(long value) {
        int at = extend(Long.BYTES);
        buffer.putLong(at, value);
        return this;
    }

    public SliceBuilder append(Slice value) {
        return append(value.buffer(), value.offset(), value.length());
    }

    public SliceBuilder append(UnsafeBuffer source, int offset, int count) {
        int at = extend(count);
        copy(source, offset, at, count);
        return this;
    }

    /** Appends bytes to a length that is a multiple of eight, and pads them with zeros to the next. */
    SliceBuilder appendPadded(Slice value) {
        int count = value.length();
        if (count > 0) {
            int at = extend((count + Long.BYTES - 1L) & -Long.BYTES);
            buffer.putLong(length - Long.BYTES, 0);
            copy(value.buffer(), value.offset(), at, count);
        }
        return this;
    }

    /** A bulk copy takes longer to start than a few words take to move. The last word may overlap the one before. */
    @SuppressWarnings("ReferenceEquality")
    private void copy(UnsafeBuffer source, int from, int to, int count) {
        UnsafeBuffer target = buffer;
        if (count > MOST_BYTES_BY_WORDS || source == target) {
            target.putBytes(to, source, from, count);
        } else if (count >= Long.BYTES) {
            int last = count - Long.BYTES;
            for (int i = 0; i < last; i += Long.BYTES) {
                target.putLong(to + i, source.getLong(from + i));
            }
            target.putLong(to + last, source.getLong(from + last));
        } else {
            for (int i = 0; i < count; i++) {
                target.putByte(to + i, source.getByte(from + i));
            }
        }
    }

    public SliceBuilder append(byte[] source, int offset, int count) {
        int at = extend(count);
        buffer.putBytes(at, source, offset, count);
        return this;
    }

    /** Appends text as UTF-8. Half a surrogate pair becomes a question mark, as in {@code String.getBytes}. */
    public SliceBuilder appendText(CharSequence text) {
        int index = 0;
        while (index < text.length()) {
            int codePoint = Character.codePointAt(text, index);
            appendCodePoint(codePoint);
            index += Character.charCount(codePoint);
        }
        return this;
    }

    public SliceBuilder appendCodePoint(int codePoint) {
        if (codePoint < 0x80) {
            return appendByte(codePoint);
        }
        if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
            return appendByte('?');
        }
        int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        appendByte((0xFF80 >> following) | (codePoint >> (6 * following)));
        for (int i = following - 1; i >= 0; i--) {
            appendByte(0x80 | ((codePoint >> (6 * i)) & 0x3F));
        }
        return this;
    }

    /** Pads with zeros to a multiple of eight bytes. */
    public SliceBuilder align() {
        while ((length & (Long.BYTES - 1)) != 0) {
            appendByte(0);
        }
        return this;
    }

    /** What was appended, valid until this builder next changes. */
    public Slice slice() {
        return result.wrap(buffer, 0, length);
    }
}
