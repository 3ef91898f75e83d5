package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.Arrays;

/** A reusable set of values of one type, numbered in the order in which they came. It keeps copies. For one thread. */
public final class ValueIndex {
    public static final int ABSENT = -1;
    private static final int INITIAL_CAPACITY = 8;

    private final Ordering ordering;
    private final Value stored;
    private final Slice view = new Slice();
    private final SliceBuilder bytes;
    /** For each value: its raw slot, or the offset and length of its bytes. */
    private long[] slots = new long[INITIAL_CAPACITY];
    /** For each value: where it lies in the table, so that clearing and growing cost only as much as there are values. */
    private int[] places = new int[INITIAL_CAPACITY];
    /** Open addressing; one more than a value's number, or zero. */
    private int[] table = new int[2 * INITIAL_CAPACITY];

    private int size;
    private int numberOfNull = ABSENT;

    public ValueIndex(DataType type, Settings settings) {
        ordering = new Ordering(type);
        stored = new Value(type);
        bytes = new SliceBuilder(settings.maxRowBytes());
    }

    public ValueIndex clear() {
        for (int i = 0; i < size; i++) {
            table[places[i]] = 0;
        }
        size = 0;
        numberOfNull = ABSENT;
        bytes.clear();
        return this;
    }

    public int size() {
        return size;
    }

    public boolean hasNull() {
        return numberOfNull != ABSENT;
    }

    /** The number of an equal value, or {@link #ABSENT}. */
    public int indexOf(Value value) {
        return table[place(value)] - 1;
    }

    /** Says whether the value is new. */
    public boolean add(Value value) {
        if (size == slots.length) {
            grow();
        }
        int place = place(value);
        if (table[place] != 0) {
            return false;
        }
        if (value.isNull()) {
            numberOfNull = size;
        } else if (value.hasBytes()) {
            slots[size] =
                    ((long) bytes.length() << Integer.SIZE) | value.getSlice().length();
            bytes.append(value.getSlice());
        } else {
            slots[size] = value.getLong();
        }
        places[size] = place;
        table[place] = ++size;
        return true;
    }

    /** The value of this number, valid until this set's next use. */
    public Value get(int number) {
        if (number == numberOfNull) {
            return stored.setNull();
        }
        long slot = slots[number];
        return stored.hasBytes()
                ? stored.setSlice(view.wrap(bytes.buffer(), (int) (slot >>> Integer.SIZE), (int) slot))
                : stored.setLong(slot);
    }

    private int place(Value value) {
        int place = (int) ordering.hash(value) & (table.length - 1);
        while (table[place] != 0 && !ordering.equal(value, get(table[place] - 1))) {
            place = (place + 1) & (table.length - 1);
        }
        return place;
    }

    private void grow() {
        slots = Arrays.copyOf(slots, 2 * size);
        places = new int[2 * size];
        table = new int[4 * size];
        for (int i = 0; i < size; i++) {
            int place = (int) ordering.hash(get(i)) & (table.length - 1);
            while (table[place] != 0) {
                place = (place + 1) & (table.length - 1);
            }
            places[i] = place;
            table[place] = i + 1;
        }
    }
}
