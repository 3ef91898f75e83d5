package dev.gyre.operators.internal.text;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/** A slice as a plain array, which a tokenizer reads faster. Only bytes that are off the heap are copied. */
public final class HeapBytes {
    private final SliceBuilder copy;
    private UnsafeBuffer buffer;
    private int start;
    private int end;
    private int adjustment;

    public HeapBytes(int maxBytes) {
        copy = new SliceBuilder(maxBytes);
        buffer = copy.buffer();
    }

    public void wrap(Slice slice) {
        Slice onHeap =
                slice.buffer().byteArray() == null ? copy.clear().append(slice).slice() : slice;
        buffer = onHeap.buffer();
        adjustment = buffer.wrapAdjustment();
        start = adjustment + onHeap.offset();
        end = start + onHeap.length();
    }

    public byte[] array() {
        return buffer.byteArray();
    }

    /** The index in the array of the slice's first byte. */
    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Points {@code view} at a range of the array, and returns it. */
    public Slice view(int from, int to, Slice view) {
        return view.wrap(buffer, from - adjustment, to - from);
    }
}
