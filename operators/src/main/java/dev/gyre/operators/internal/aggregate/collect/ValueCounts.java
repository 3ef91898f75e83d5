package dev.gyre.operators.internal.aggregate.collect;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/**
 * How often each different value has come, in the order of their first arrival. Values are equal if their bytes are.
 * An entry is known by its place in the cell.
 *
 * <pre>
 * | entries: {@link Part} | index: {@link Part} | number of entries: 4 | of those with a count above 0: 4 |
 * entry | count: 8 | hash: 4 | length: 4, or -1 for a null | bytes |
 * index a hash table of 4-byte slots with linear probing, each 0 or one more than an entry's place in its part
 * </pre>
 *
 * A few entries are searched without an index. Those that {@link #deduct} has emptied go once they are the majority.
 */
final class ValueCounts {
    static final int BYTES = 2 * Part.BYTES + Long.BYTES;

    private static final int INDEX = Part.BYTES;
    private static final int ENTRIES = 2 * Part.BYTES;
    private static final int LIVE = ENTRIES + Integer.BYTES;
    private static final int HASH = 8;
    private static final int LENGTH = 12;
    private static final int HEADER_BYTES = 16;
    private static final int NULL = -1;
    private static final int ABSENT = -1;
    private static final int MOST_WITHOUT_INDEX = 8;

    /** Hashes are stored, so this choice is part of the checkpoint's format. */
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private static final ByteAccess<Slice> SLICE_BYTES = new ByteAccess<>() {
        @Override
        public byte getByte(Slice bytes, long index) {
            return bytes.byteAt((int) index);
        }

        @Override
        public long getLong(Slice bytes, long index) {
            return bytes.longAt((int) index);
        }
    };

    private final Slice stored = new Slice();
    private final Slice merged = new Slice();

    /** The number of different values. */
    static int size(Cell cell, int at) {
        return cell.getInt(at + LIVE);
    }

    /** The first entry, or {@link Part#end} if there is none. */
    static int first(Cell cell, int at) {
        return skipEmpty(cell, at, Part.start(cell, at));
    }

    static int next(Cell cell, int at, int entry) {
        return skipEmpty(cell, at, after(cell, entry));
    }

    private static int skipEmpty(Cell cell, int at, int from) {
        int entry = from;
        while (entry < Part.end(cell, at) && count(cell, entry) == 0) {
            entry = after(cell, entry);
        }
        return entry;
    }

    private static int after(Cell cell, int entry) {
        return entry + HEADER_BYTES + Math.max(0, cell.getInt(entry + LENGTH));
    }

    static long count(Cell cell, int entry) {
        return cell.getLong(entry);
    }

    static @Nullable Slice valueOrNull(Cell cell, int entry, Slice view) {
        return cell.getInt(entry + LENGTH) == NULL ? null : value(cell, entry, view);
    }

    static Slice value(Cell cell, int entry, Slice view) {
        return cell.view(entry + HEADER_BYTES, cell.getInt(entry + LENGTH), view);
    }

    boolean contains(Cell cell, int at, @Nullable Slice value) {
        return find(cell, at, value, hash(value)) != ABSENT;
    }

    void add(Cell cell, int at, @Nullable Slice value, long count) {
        add(cell, at, value, hash(value), count);
    }

    void merge(Cell cell, int at, Cell later, int laterAt) {
        for (int entry = first(later, laterAt); entry < Part.end(later, laterAt); entry = next(later, laterAt, entry)) {
            add(cell, at, valueOrNull(later, entry, merged), later.getInt(entry + HASH), count(later, entry));
        }
    }

    private void add(Cell cell, int at, @Nullable Slice value, int hash, long count) {
        int entry = find(cell, at, value, hash);
        if (entry == ABSENT) {
            entry = append(cell, at, value, hash);
        }
        if (count(cell, entry) == 0) {
            cell.putInt(at + LIVE, size(cell, at) + 1);
        }
        cell.addLong(entry, count);
    }

    void deduct(Cell cell, int at, Slice value) {
        int entry = find(cell, at, value, hash(value));
        if (entry == ABSENT || count(cell, entry) == 0) {
            throw new IllegalStateException("A value that was not added cannot be deducted.");
        }
        cell.addLong(entry, -1);
        if (count(cell, entry) == 0) {
            cell.putInt(at + LIVE, size(cell, at) - 1);
            if (cell.getInt(at + ENTRIES) > 2 * size(cell, at) + MOST_WITHOUT_INDEX) {
                compact(cell, at);
            }
        }
    }

    private int find(Cell cell, int at, @Nullable Slice value, int hash) {
        int start = Part.start(cell, at);
        int slots = Part.length(cell, at + INDEX) / Integer.BYTES;
        if (slots == 0) {
            for (int entry = start; entry < Part.end(cell, at); entry = after(cell, entry)) {
                if (holds(cell, entry, value, hash)) {
                    return entry;
                }
            }
            return ABSENT;
        }
        int index = Part.start(cell, at + INDEX);
        for (int slot = hash & (slots - 1); ; slot = (slot + 1) & (slots - 1)) {
            int mark = cell.getInt(index + slot * Integer.BYTES);
            if (mark == 0) {
                return ABSENT;
            }
            if (holds(cell, start + mark - 1, value, hash)) {
                return start + mark - 1;
            }
        }
    }

    private boolean holds(Cell cell, int entry, @Nullable Slice value, int hash) {
        if (cell.getInt(entry + HASH) != hash) {
            return false;
        }
        Slice held = valueOrNull(cell, entry, stored);
        return value == null ? held == null : (held != null && held.sameBytes(value));
    }

    private static int append(Cell cell, int at, @Nullable Slice value, int hash) {
        int entry = Part.extend(cell, at, HEADER_BYTES + (value == null ? 0 : value.length()));
        cell.putLong(entry, 0);
        cell.putInt(entry + HASH, hash);
        cell.putInt(entry + LENGTH, value == null ? NULL : value.length());
        if (value != null) {
            cell.put(entry + HEADER_BYTES, value);
        }
        int entries = cell.getInt(at + ENTRIES) + 1;
        cell.putInt(at + ENTRIES, entries);
        if (entries > MOST_WITHOUT_INDEX) {
            if (2 * entries > Part.length(cell, at + INDEX) / Integer.BYTES) {
                reindex(cell, at);
            } else {
                enter(cell, at, entry);
            }
        }
        return entry;
    }

    private static void compact(Cell cell, int at) {
        int to = Part.start(cell, at);
        int entry = first(cell, at);
        while (entry < Part.end(cell, at)) {
            int following = next(cell, at, entry);
            int bytes = after(cell, entry) - entry;
            cell.put(to, cell, entry, bytes);
            to += bytes;
            entry = following;
        }
        Part.truncate(cell, at, to - Part.start(cell, at));
        cell.putInt(at + ENTRIES, size(cell, at));
        reindex(cell, at);
    }

    private static void reindex(Cell cell, int at) {
        int entries = cell.getInt(at + ENTRIES);
        Part.truncate(cell, at + INDEX, 0);
        if (entries > MOST_WITHOUT_INDEX) {
            Part.extendWithZeros(cell, at + INDEX, 4 * Integer.highestOneBit(entries) * Integer.BYTES);
            for (int entry = Part.start(cell, at); entry < Part.end(cell, at); entry = after(cell, entry)) {
                enter(cell, at, entry);
            }
        }
    }

    private static void enter(Cell cell, int at, int entry) {
        int index = Part.start(cell, at + INDEX);
        int mask = Part.length(cell, at + INDEX) / Integer.BYTES - 1;
        int slot = cell.getInt(entry + HASH) & mask;
        while (cell.getInt(index + slot * Integer.BYTES) != 0) {
            slot = (slot + 1) & mask;
        }
        cell.putInt(index + slot * Integer.BYTES, entry - Part.start(cell, at) + 1);
    }

    private static int hash(@Nullable Slice value) {
        return value == null ? 0 : (int) HASHER.hashBytesToLong(value, 0, value.length(), SLICE_BYTES);
    }
}
