package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * How often each value occurs, for the tree at hand. The values lie in buckets of a record each, which split one at a
 * time as in linear hashing, so no step takes longer as they grow.
 *
 * <pre>
 * header, record -1 | values: 8 | buckets - 1: 8 | the owner's two numbers |
 * bucket, from 0    | for each value: hash: 4, bytes: 4, occurrences: 8, the bytes |
 * </pre>
 */
final class ValueBag {
    private static final long HEADER = -1;
    private static final int HEADER_BYTES = 32;
    private static final int LAST_BUCKET = 8;
    private static final int FROM = 16;
    private static final int TO = 24;
    private static final int LENGTH = 4;
    private static final int OCCURRENCES = 8;
    private static final int VALUE = 16;
    private static final int VALUES_PER_BUCKET = 8;
    private static final int DELETIONS_PER_STEP = 8;

    private final StateTable table;
    private final TreeKey key;
    private final StateCursor header;
    private final StateCursor bucket;
    private final SliceBuilder staying = new SliceBuilder(Integer.MAX_VALUE);
    private final SliceBuilder leaving = new SliceBuilder(Integer.MAX_VALUE);
    private final Slice wanted = new Slice();
    private final Slice found = new Slice();

    ValueBag(StateTable table, TreeKey key) {
        this.table = table;
        this.key = key;
        header = table.cursor();
        bucket = table.cursor();
    }

    StateTable table() {
        return table;
    }

    /** Turns to the bag of the tree at hand, and says whether it is new. */
    boolean open() {
        return key.findOrCreate(header, HEADER, HEADER_BYTES);
    }

    /** The number of different values. */
    long size() {
        return header.value().getLong(0);
    }

    long from() {
        return header.value().getLong(FROM);
    }

    long to() {
        return header.value().getLong(TO);
    }

    /** Notes which rows the values came from. */
    void cover(long from, long to) {
        header.value().putLong(FROM, from);
        header.value().putLong(TO, to);
    }

    boolean contains(BinaryRow value) {
        int hash = hash(value);
        return key.find(bucket, bucketOf(hash))
                && search(value, hash) < bucket.value().capacity();
    }

    void add(BinaryRow value) {
        int hash = hash(value);
        key.findOrCreate(bucket, bucketOf(hash), 0);
        int at = search(value, hash);
        UnsafeBuffer values = bucket.value();
        if (at < values.capacity()) {
            values.putLong(at + OCCURRENCES, values.getLong(at + OCCURRENCES) + 1);
            return;
        }
        bucket.resize(at + VALUE + value.length());
        values.putInt(at, hash);
        values.putInt(at + LENGTH, value.length());
        values.putLong(at + OCCURRENCES, 1);
        values.putBytes(at + VALUE, value.buffer(), value.offset(), value.length());
        header.value().putLong(0, size() + 1);
        if (size() > buckets() * VALUES_PER_BUCKET) {
            split();
        }
    }

    /** Takes out one occurrence of a value that is there. */
    void remove(BinaryRow value) {
        int hash = hash(value);
        key.find(bucket, bucketOf(hash));
        int at = search(value, hash);
        UnsafeBuffer values = bucket.edit();
        long left = values.getLong(at + OCCURRENCES) - 1;
        values.putLong(at + OCCURRENCES, left);
        if (left > 0) {
            return;
        }
        int next = at + VALUE + value.length();
        if (next - at == values.capacity()) {
            bucket.delete();
        } else {
            values.putBytes(at, values, next, values.capacity() - next);
            bucket.resize(values.capacity() - (next - at));
        }
        header.value().putLong(0, size() - 1);
    }

    /** Deletes some more of a dead tree's bag, and says whether there was any left. */
    boolean reap(TreeKey dead) {
        if (!dead.find(header, HEADER)) {
            return false;
        }
        long last = buckets() - 1;
        for (int i = 0; i < DELETIONS_PER_STEP && last >= 0; i++) {
            dead.delete(bucket, last--);
        }
        if (last < 0) {
            header.delete();
        } else {
            header.edit().putLong(LAST_BUCKET, last);
        }
        return true;
    }

    private long buckets() {
        return header.value().getLong(LAST_BUCKET) + 1;
    }

    private long bucketOf(int hash) {
        long half = Long.highestOneBit(buckets());
        long index = hash & (2 * half - 1);
        return index < buckets() ? index : index - half;
    }

    /** The offset of a value in the bucket at hand, or the bucket's end. */
    private int search(BinaryRow value, int hash) {
        UnsafeBuffer values = bucket.value();
        int at = 0;
        while (at < values.capacity()) {
            int bytes = values.getInt(at + LENGTH);
            if (values.getInt(at) == hash
                    && found.wrap(values, at + VALUE, bytes).sameBytes(value.bytes(wanted))) {
                break;
            }
            at += VALUE + bytes;
        }
        return at;
    }

    private void split() {
        long added = buckets();
        long source = added - Long.highestOneBit(added);
        header.value().putLong(LAST_BUCKET, added);
        if (!key.find(bucket, source)) {
            return;
        }
        staying.clear();
        leaving.clear();
        UnsafeBuffer values = bucket.value();
        for (int at = 0, bytes; at < values.capacity(); at += bytes) {
            bytes = VALUE + values.getInt(at + LENGTH);
            (bucketOf(values.getInt(at)) == source ? staying : leaving).append(values, at, bytes);
        }
        bucket.delete();
        store(source, staying);
        store(added, leaving);
    }

    private void store(long index, SliceBuilder values) {
        if (values.length() > 0) {
            key.findOrCreate(bucket, index, values.length());
            bucket.value().putBytes(0, values.buffer(), 0, values.length());
        }
    }

    /** Part of the stored format. A row's length is a multiple of eight. */
    private static int hash(BinaryRow value) {
        long hash = 0;
        for (int at = 0; at < value.length(); at += Long.BYTES) {
            hash = Cuts.mix(hash + value.buffer().getLong(value.offset() + at));
        }
        return (int) (hash >>> Integer.SIZE);
    }
}
