package dev.gyre.operators.internal.process;

import dev.gyre.api.ValueState;
import dev.gyre.operators.internal.process.Slots.SlotId;
import dev.gyre.operators.internal.row.Slice;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A value, in one record. */
record StoredValue<T>(Slots slots, Codec<T> codec) implements ValueState<T> {
    @Override
    public boolean exists() {
        return slots.find(SlotId.MAIN) != null;
    }

    @Override
    public @Nullable T get() {
        UnsafeBuffer stored = slots.find(SlotId.MAIN);
        return stored == null ? null : codec.decode(stored);
    }

    @Override
    public void update(T value) {
        Slice bytes = codec.encode(value);
        slots.write(SlotId.MAIN, bytes.length(), slots.freshExpiry())
                .putBytes(0, bytes.buffer(), bytes.offset(), bytes.length());
    }

    @Override
    public void clear() {
        slots.delete(SlotId.MAIN);
    }
}
