package dev.gyre.operators.internal.process;

import dev.gyre.api.ListState;
import dev.gyre.operators.internal.process.Slots.SlotId;
import dev.gyre.operators.internal.row.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A list, as a record for each element, numbered from 1, and a header {@code | the last element's number: 8 |}. It is
 * read backwards, as far as the first element that has expired.
 */
record StoredList<T>(Slots slots, Codec<T> codec) implements ListState<T> {
    @Override
    public boolean exists() {
        return last() > 0;
    }

    @Override
    public List<T> get() {
        List<T> values = new ArrayList<>();
        for (long number = last(); number > 0; number--) {
            UnsafeBuffer stored = slots.find(new SlotId(0, number));
            if (stored == null) {
                break;
            }
            values.add(codec.decode(stored));
        }
        Collections.reverse(values);
        return values;
    }

    @Override
    public void appendValue(T value) {
        Slice bytes = codec.encode(value);
        long number = last() + 1;
        long expiry = slots.expiryOfPart();
        slots.write(new SlotId(0, number), bytes.length(), expiry)
                .putBytes(0, bytes.buffer(), bytes.offset(), bytes.length());
        slots.write(SlotId.MAIN, Long.BYTES, expiry).putLong(0, number);
    }

    @Override
    public void put(List<? extends T> values) {
        clear();
        values.forEach(this::appendValue);
    }

    @Override
    public void clear() {
        long number = last();
        while (number > 0 && slots.delete(new SlotId(0, number))) {
            number--;
        }
        slots.delete(SlotId.MAIN);
    }

    private long last() {
        UnsafeBuffer header = slots.find(SlotId.MAIN);
        return header == null ? 0 : header.getLong(0);
    }
}
