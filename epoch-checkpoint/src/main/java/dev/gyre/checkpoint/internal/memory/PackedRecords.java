package dev.gyre.checkpoint.internal.memory;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A small map from keys to values of one size, packed into one array in the order of their creation so that it fits the
 * processor's cache. Nothing is removed from it but everything, and once it has refused a key it takes no new one. It notes
 * which of its pages have changed. A record is known by the offset of its value.
 *
 * <pre>
 * record      | round of its last write: 19 bits, key bytes: 13 bits | key | value | padding to 4 bytes |
 * index slot  | hash: 12 bits | offset of the record / 4: 20 bits |      0 if empty, so no record is at offset 0
 * </pre>
 */
public final class PackedRecords {
    /** The offset of no record. */
    public static final int NONE = -1;

    public static final int PAGE_BYTES = 1 << 12;
    public static final int MOST_BYTES = 1 << 22;
    /** Where the first record starts. */
    public static final int FIRST = Integer.BYTES;

    private static final int PAGE_SHIFT = Integer.numberOfTrailingZeros(PAGE_BYTES);
    private static final int PLACE_MASK = MOST_BYTES / Integer.BYTES - 1;
    private static final int PLACE_BITS = Integer.bitCount(PLACE_MASK);
    private static final int KEY_BYTES_MASK = 2 * PAGE_BYTES - 1;
    private static final int LEAST_SLOTS = 64;
    private static final boolean[] UNCHANGED = new boolean[MOST_BYTES / PAGE_BYTES];
    /** Nothing depends on the order of an index, so its hash can be one that no sender of keys can aim at. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private final int valueBytes;
    private final Allowance allowance;

    private final boolean[] changed = new boolean[MOST_BYTES / PAGE_BYTES];
    private byte[] bytes = {};
    private UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private int[] index = new int[LEAST_SLOTS];
    private int mask = LEAST_SLOTS - 1;
    private int count;
    private int end = FIRST;
    /** The bytes from the end to here are zero. */
    private int clearTo;

    /** In the high bits of an int. */
    private int round;

    private long rewritten;
    /** The records from here on are new, and their pages not yet noted as changed. */
    private int notedTo = FIRST;

    private boolean full;
    private int newestSlot;
    /** Keeps the compiler from dropping reads that are made only for the cache's sake. */
    int touched;

    /** The heap that several maps share. */
    public static final class Allowance {
        private long leftBytes;

        public Allowance(long bytes) {
            leftBytes = bytes;
        }
    }

    public PackedRecords(int valueBytes, Allowance allowance) {
        this.valueBytes = valueBytes;
        this.allowance = allowance;
    }

    /** Where the record after the one at an offset starts. */
    public static int after(int record, int keyBytes, int valueBytes) {
        return (record + Integer.BYTES + keyBytes + valueBytes + 3) & ~3;
    }

    /**
     * Brings into the cache what the keys of these hashes will need. One lookup waits for memory twice, in the index and at
     * the record; in loops that do nothing else, and do not branch, the waits of all the keys overlap.
     */
    public void prefetch(long[] hashes, int keys) {
        int[] slots = index;
        int sum = 0;
        for (int key = 0; key < keys; key++) {
            sum += slots[home(hashes[key])];
        }
        for (int key = 0; key < keys && count > 0; key++) {
            sum += bytes[recordOf(entryIfTagged(slots[home(hashes[key])], hashes[key]))];
        }
        touched = sum;
    }

    /** The entry if it has the hash's tag, and else 0. */
    private static int entryIfTagged(int entry, long hash) {
        return entry & ((((entry ^ (int) hash) >>> PLACE_BITS) - 1) >> (Integer.SIZE - 1));
    }

    /** The value of a key of 8 bytes, to be written. A new one is all zeros. Gives {@link #NONE} if there is no room. */
    public int open(long hash, long key) {
        int[] slots = index;
        int slot = home(hash);
        for (int entry; (entry = slots[slot]) != 0; slot = (slot + 1) & mask) {
            int record = recordOf(entry);
            if (hasTag(entry, hash) && keyBytes(record) == Long.BYTES && longAt(record + Integer.BYTES) == key) {
                return reopen(record, Long.BYTES);
            }
        }
        int record = append(Long.BYTES, hash, slot);
        if (record == NONE) {
            return NONE;
        }
        Words.put(bytes, record + Integer.BYTES, key);
        return record + Integer.BYTES + Long.BYTES;
    }

    /**
     * Opens keys of 8 bytes in their order, as far as there is room, and gives how many.
     *
     * @param hashes is written over
     * @param values is given the value of each
     */
    public int openAll(long[] keys, long[] hashes, int keyCount, int[] values) {
        for (int key = 0; key < keyCount; key++) {
            hashes[key] = hash(keys[key]);
        }
        prefetch(hashes, keyCount);
        for (int key = 0; key < keyCount; key++) {
            values[key] = open(hashes[key], keys[key]);
            if (values[key] == NONE) {
                return key;
            }
        }
        return keyCount;
    }

    /** As {@link #open(long, long)}, for any key. */
    public int open(long hash, UnsafeBuffer key, int offset, int length) {

        int slot = slotOf(hash, key, offset, length);
        if (index[slot] != 0) {
            return reopen(recordOf(index[slot]), length);
        }
        int record = append(length, hash, slot);
        if (record == NONE) {
            return NONE;
        }
        copy(key, offset, length, bytes, record + Integer.BYTES);
        return record + Integer.BYTES + length;
    }

    /** The value of a key, to be read, or {@link #NONE}. */
    public int find(UnsafeBuffer key, int offset, int length) {
        int entry = index[slotOf(hash(key, offset, length), key, offset, length)];
        return entry == 0 ? NONE : recordOf(entry) + Integer.BYTES + length;
    }

    /** Takes back the record that the last call made. Its value must still be zeros. */
    public void removeNewest() {
        int record = recordOf(index[newestSlot]);
        index[newestSlot] = 0;
        Arrays.fill(bytes, record, end, (byte) 0);
        end = record;
        count--;
    }

    public int count() {
        return count;
    }

    /** Where the last record ends. */
    public int end() {
        return end;
    }

    public int keyBytes(int record) {
        return keyBytesIn(Words.getInt(bytes, record));
    }

    /** The length of the key of a record that starts with this word. */
    public static int keyBytesIn(int firstWord) {
        return firstWord & KEY_BYTES_MASK;
    }

    /** How many records were written since it was cleared, each once a round. */
    public long written() {
        return count + rewritten;
    }

    public void nextRound() {
        round += KEY_BYTES_MASK + 1;
    }

    /** All the bytes. A new record may replace the buffer. */
    public UnsafeBuffer buffer() {
        return buffer;
    }

    /** Whether a page has changed since this was last asked of it. */
    public boolean takeChanged(int page) {
        noteNewRecords();
        boolean was = changed[page];
        changed[page] = false;
        return was;
    }

    /** The first of so many pages that has changed, or {@link #NONE}. */
    public int firstChanged(int pages) {
        noteNewRecords();
        return Arrays.mismatch(changed, 0, pages, UNCHANGED, 0, pages);
    }

    /** Starts again in the same memory, with an index for as many keys as there were. */
    public void clear() {
        resetIndex(Math.max(LEAST_SLOTS, BitUtil.findNextPositivePowerOfTwo(count + count / 3)));
        count = 0;
        rewritten = 0;
        notedTo = FIRST;
        end = FIRST;
        clearTo = 0;
        full = false;
    }

    /** Gives back its share of the allowance. It is of no further use. */
    public void release() {
        allowance.leftBytes += bytes.length;
    }

    private void noteNewRecords() {
        if (notedTo < end) {
            Arrays.fill(changed, notedTo >>> PAGE_SHIFT, ((end - 1) >>> PAGE_SHIFT) + 1, true);
            notedTo = end;
        }
    }

    private int reopen(int record, int keyBytes) {
        rewritten += Words.getInt(bytes, record) == (round | keyBytes) ? 0 : 1;
        Words.putInt(bytes, record, round | keyBytes);
        int value = record + Integer.BYTES + keyBytes;
        changed[(value - 1) >>> PAGE_SHIFT] = true;
        changed[(value + valueBytes - 1) >>> PAGE_SHIFT] = true;
        return value;
    }

    /** Adds a record, without its key's bytes, in a slot that is free. */
    private int append(int keyBytes, long hash, int freeSlot) {
        int record = end;
        int next = after(record, keyBytes, valueBytes);
        int slot = freeSlot;
        if (next > clearTo || isCrowded()) {
            if (!makeRoom(next)) {
                return NONE;
            }
            slot = freeSlot(hash);
        }
        Words.putInt(bytes, record, round | keyBytes);

        index[slot] = entry(hash, record);
        newestSlot = slot;
        end = next;
        count++;
        return record;
    }

    /** A fuller index takes more probes, and an emptier one more of the cache, which costs more. */
    private boolean isCrowded() {
        return count >= mask - (mask >> 2);
    }

    /** A page is cleared just before its first use, which also brings it into the cache. */
    private boolean makeRoom(int next) {
        // No record is longer than a page, so that its first and last byte name all the pages that it is in.
        if (full || next - end > PAGE_BYTES || (next > bytes.length && !grow())) {
            full = true;
            clearTo = 0;
            return false;
        }
        for (; clearTo < next; clearTo += PAGE_BYTES) {
            Arrays.fill(bytes, clearTo, clearTo + PAGE_BYTES, (byte) 0);
        }
        if (isCrowded()) {
            resetIndex(2 * (mask + 1));
            for (int record = FIRST; record < end; record = after(record, keyBytes(record), valueBytes)) {
                long hash = hash(buffer, record + Integer.BYTES, keyBytes(record));
                index[freeSlot(hash)] = entry(hash, record);
            }
        }
        return true;
    }

    private boolean grow() {
        int capacity = Math.max(2 * PAGE_BYTES, 2 * bytes.length);
        if (capacity > MOST_BYTES || capacity - bytes.length > allowance.leftBytes) {
            return false;
        }
        allowance.leftBytes -= capacity - bytes.length;
        bytes = Arrays.copyOf(bytes, capacity);
        buffer = new UnsafeBuffer(bytes);
        return true;
    }

    private void resetIndex(int slots) {
        if (slots > index.length) {
            index = new int[slots];
        } else {
            Arrays.fill(index, 0, slots, 0);
        }
        mask = slots - 1;
    }

    private int freeSlot(long hash) {
        int slot = home(hash);
        while (index[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    /** The slot of a key, or the free one where it belongs. */
    private int slotOf(long hash, UnsafeBuffer key, int offset, int length) {
        int slot = home(hash);
        while (index[slot] != 0 && !(hasTag(index[slot], hash) && hasKey(recordOf(index[slot]), key, offset, length))) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean hasKey(int record, UnsafeBuffer key, int offset, int length) {
        if (keyBytes(record) != length) {
            return false;
        }
        int own = record + Integer.BYTES;
        for (int at = 0; at < length - Long.BYTES; at += Long.BYTES) {
            if (longAt(own + at) != key.getLong(offset + at)) {
                return false;
            }
        }
        return lastWord(buffer, own, length) == lastWord(key, offset, length);
    }

    /** Copies a key, for which a bulk copy takes too long to start. */
    public static void copy(UnsafeBuffer key, int offset, int length, byte[] bytes, int to) {
        if (length < Long.BYTES) {
            for (int at = 0; at < length; at++) {
                bytes[to + at] = key.getByte(offset + at);
            }
            return;
        }
        int last = length - Long.BYTES;
        for (int at = 0; at < last; at += Long.BYTES) {
            Words.put(bytes, to + at, key.getLong(offset + at));
        }
        Words.put(bytes, to + last, key.getLong(offset + last));
    }

    public static long hash(long key) {
        return mix(SEED, key);
    }

    /** For 8 bytes, the same as that of their number. */
    public static long hash(UnsafeBuffer key, int offset, int length) {
        long hash = SEED * (2L * (length ^ Long.BYTES) + 1);
        for (int at = 0; at < length - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash, key.getLong(offset + at));
        }
        return mix(hash, lastWord(key, offset, length));
    }

    /** A key's last 8 bytes, which may overlap those before, or a word that tells apart shorter keys of one length. */
    private static long lastWord(UnsafeBuffer key, int offset, int length) {
        if (length >= Long.BYTES) {
            return key.getLong(offset + length - Long.BYTES);
        }
        if (length >= Integer.BYTES) {
            return (long) key.getInt(offset) << Integer.SIZE
                    | Integer.toUnsignedLong(key.getInt(offset + length - Integer.BYTES));
        }
        long word = 0;
        for (int at = 0; at < length; at++) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(key.getByte(offset + at));
        }
        return word;
    }

    private static long mix(long hash, long word) {
        long mixed = (hash ^ word) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 32);
    }

    private long longAt(int offset) {
        return Words.get(bytes, offset);
    }

    private int home(long hash) {
        return (int) (hash >>> Integer.SIZE) & mask;
    }

    private static boolean hasTag(int entry, long hash) {
        return ((entry ^ (int) hash) & ~PLACE_MASK) == 0;
    }

    private static int entry(long hash, int record) {
        return ((int) hash & ~PLACE_MASK) | record >>> 2;
    }

    private static int recordOf(int entry) {
        return (entry & PLACE_MASK) << 2;
    }
}
