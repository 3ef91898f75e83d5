package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.row.Slice;

/** What positions and lengths count: the characters of a string, or the bytes of a binary value. */
enum Element {
    CHARACTER,
    BYTE;

    int length(Slice value) {
        return this == BYTE ? value.length() : Utf8.length(value);
    }

    /** The offset that lies {@code count} elements after {@code from}, within the value. */
    int skip(Slice value, int from, long count) {
        return this == BYTE ? (int) Math.min(value.length(), from + Math.max(0, count)) : Utf8.skip(value, from, count);
    }

    /** Views a part. Positions count from 1, and negative ones from the end. */
    Slice part(Slice value, long position, long length, Slice view) {
        long first = position > 0 ? position - 1 : position < 0 ? length(value) + position : 0;
        int from = skip(value, 0, first);
        long count = length + Math.min(0, first);
        int to = count >= value.length() ? value.length() : skip(value, from, count);
        return view.wrap(value, from, to - from);
    }
}
