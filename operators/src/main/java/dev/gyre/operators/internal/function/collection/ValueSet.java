package dev.gyre.operators.internal.function.collection;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.Arrays;

/** A set of values of one type, null among them, that copies what it holds and keeps its capacity. Owned by one thread. */
public final class ValueSet {
    private static final int INITIAL_BUCKETS = 16;
    private static final int EMPTY = -1;

    private final Ordering ordering;
    private final Value member;
    private final Slice view = new Slice();
    private final SliceBuilder bytes;
    /** Open addressing, at most half full. Each bucket has the number of a member, or {@link #EMPTY}. */
    private int[] buckets = new int[INITIAL_BUCKETS];
    /** For each member its raw slot, or {@code offset << 32 | length} in {@link #bytes}. */
    private long[] slots = new long[INITIAL_BUCKETS];

    private int bucketCount;
    private int size;
    private boolean hasNull;

    public ValueSet(DataType type, Settings settings) {
        ordering = new Ordering(type);
        member = new Value(type);
        bytes = new SliceBuilder(settings.maxRowBytes());
        spreadOver(INITIAL_BUCKETS);
    }

    public ValueSet clear() {
        size = 0;
        hasNull = false;
        bytes.clear();
        spreadOver(INITIAL_BUCKETS);
        return this;
    }

    public boolean hasNull() {
        return hasNull;
    }

    public boolean contains(Value value) {
        return value.isNull() ? hasNull : buckets[bucketOf(value)] != EMPTY;
    }

    /** Whether the value is new. */
    public boolean add(Value value) {
        if (value.isNull()) {
            boolean isNew = !hasNull;
            hasNull = true;
            return isNew;
        }
        int bucket = bucketOf(value);
        if (buckets[bucket] != EMPTY) {
            return false;
        }
        slots[size] = value.hasBytes()
                ? (long) bytes.length() << Integer.SIZE | value.getSlice().length()
                : value.getLong();
        if (value.hasBytes()) {
            bytes.append(value.getSlice());
        }
        buckets[bucket] = size++;
        if (2 * size > bucketCount) {
            spreadOver(2 * bucketCount);
        }
        return true;
    }

    /** The bucket that has the value, or else the empty one where it belongs. */
    private int bucketOf(Value value) {
        int bucket = (int) ordering.hash(value) & (bucketCount - 1);
        while (buckets[bucket] != EMPTY && !ordering.equal(value, member(buckets[bucket]))) {
            bucket = (bucket + 1) & (bucketCount - 1);
        }
        return bucket;
    }

    private void spreadOver(int count) {
        if (count > buckets.length) {
            buckets = new int[count];
            slots = Arrays.copyOf(slots, count);
        }
        bucketCount = count;
        Arrays.fill(buckets, 0, count, EMPTY);
        for (int i = 0; i < size; i++) {
            int bucket = (int) ordering.hash(member(i)) & (count - 1);
            while (buckets[bucket] != EMPTY) {
                bucket = (bucket + 1) & (count - 1);
            }
            buckets[bucket] = i;
        }
    }

    private Value member(int number) {
        long slot = slots[number];
        return member.hasBytes()
                ? member.setSlice(view.wrap(bytes.buffer(), (int) (slot >>> Integer.SIZE), (int) slot))
                : member.setLong(slot);
    }
}
