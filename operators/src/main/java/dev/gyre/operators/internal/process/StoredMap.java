package dev.gyre.operators.internal.process;

import dev.gyre.api.MapState;
import dev.gyre.operators.internal.process.Slots.SlotId;
import dev.gyre.operators.internal.row.Slice;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A map, as a record for each entry, whose id is the first half of its key's SHA-256. The entries are linked in the order
 * in which they were written, which is also that in which they expire.
 *
 * <pre>
 * header | newest: 16 | unused: 16 | serial of the last write: 8 |
 * entry  | older: 16  | newer: 16  | serial: 8 | key bytes: 8 | key | value |
 * </pre>
 *
 * The oldest entry may still point at one that expired, and whose key has since been written again. The serials tell.
 */
final class StoredMap<K, V> implements MapState<K, V> {
    private static final int OLDER = 0;
    private static final int NEWER = 16;
    private static final int SERIAL = 32;
    private static final int HEADER_BYTES = 40;
    private static final int KEY_LENGTH = 40;
    private static final int KEY = 48;

    private final Slots slots;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final MessageDigest digest;

    StoredMap(Slots slots, Codec<K> keys, Codec<V> values) {
        this.slots = slots;
        this.keys = keys;
        this.values = values;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256.", e);
        }
    }

    @Override
    public boolean exists() {
        SlotId newest = newest();
        return !newest.equals(SlotId.MAIN) && slots.find(newest) != null;
    }

    @Override
    public boolean containsKey(K key) {
        return slots.find(idOf(keys.encode(key))) != null;
    }

    @Override
    public @Nullable V getValue(K key) {
        UnsafeBuffer entry = slots.find(idOf(keys.encode(key)));
        return entry == null ? null : valueOf(entry);
    }

    @Override
    public void updateValue(K key, V value) {
        Slice keyBytes = keys.encode(key);
        Slice valueBytes = values.encode(value);
        SlotId id = idOf(keyBytes);
        unlink(id);
        SlotId older = newest();
        long expiry = slots.expiryOfPart();
        UnsafeBuffer header = slots.write(SlotId.MAIN, HEADER_BYTES, expiry);
        long serial = header.getLong(SERIAL) + 1;
        header.putLong(SERIAL, serial);
        id.write(header, OLDER);
        pointNewer(older, serial, id);
        UnsafeBuffer entry = slots.write(id, KEY + keyBytes.length() + valueBytes.length(), expiry);
        older.write(entry, OLDER);
        SlotId.MAIN.write(entry, NEWER);
        entry.putLong(SERIAL, serial);
        entry.putLong(KEY_LENGTH, keyBytes.length());
        entry.putBytes(KEY, keyBytes.buffer(), keyBytes.offset(), keyBytes.length());
        entry.putBytes(KEY + keyBytes.length(), valueBytes.buffer(), valueBytes.offset(), valueBytes.length());
    }

    @Override
    public void removeKey(K key) {
        SlotId id = idOf(keys.encode(key));
        unlink(id);
        if (slots.delete(id) && !exists()) {
            slots.delete(SlotId.MAIN);
        }
    }

    @Override
    public Map<K, V> toMap() {
        Map<K, V> map = new LinkedHashMap<>();
        for (SlotId id : ids()) {
            UnsafeBuffer entry = Objects.requireNonNull(slots.find(id));
            map.put(keys.decode(entry, KEY, (int) entry.getLong(KEY_LENGTH)), valueOf(entry));
        }
        return map;
    }

    @Override
    public void clear() {
        ids().forEach(slots::delete);
        slots.delete(SlotId.MAIN);
    }

    /** Those of the entries, oldest first. */
    private Deque<SlotId> ids() {
        Deque<SlotId> ids = new ArrayDeque<>();
        SlotId id = newest();
        UnsafeBuffer entry = olderThan(Long.MAX_VALUE, id);
        while (entry != null) {
            ids.addFirst(id);
            id = SlotId.read(entry, OLDER);
            entry = olderThan(entry.getLong(SERIAL), id);
        }
        return ids;
    }

    /** Has an entry's neighbours point at each other. The header is the newest entry's neighbour. */
    private void unlink(SlotId id) {
        UnsafeBuffer entry = slots.find(id);
        if (entry != null) {
            SlotId older = SlotId.read(entry, OLDER);
            SlotId newer = SlotId.read(entry, NEWER);
            boolean linked = pointNewer(older, entry.getLong(SERIAL), newer);
            (linked ? older : SlotId.MAIN).write(Objects.requireNonNull(slots.edit(newer)), OLDER);
        }
    }

    /** Returns whether there is such an older entry. */
    private boolean pointNewer(SlotId older, long serial, SlotId newer) {
        boolean found = olderThan(serial, older) != null;
        if (found) {
            newer.write(Objects.requireNonNull(slots.edit(older)), NEWER);
        }
        return found;
    }

    private @Nullable UnsafeBuffer olderThan(long serial, SlotId id) {
        UnsafeBuffer entry = id.equals(SlotId.MAIN) ? null : slots.find(id);
        return entry != null && entry.getLong(SERIAL) < serial ? entry : null;
    }

    private SlotId newest() {
        UnsafeBuffer header = slots.find(SlotId.MAIN);
        return header == null ? SlotId.MAIN : SlotId.read(header, OLDER);
    }

    private V valueOf(UnsafeBuffer entry) {
        int at = KEY + (int) entry.getLong(KEY_LENGTH);
        return values.decode(entry, at, entry.capacity() - at);
    }

    private SlotId idOf(Slice key) {
        return SlotId.read(new UnsafeBuffer(digest.digest(key.toBytes())), 0);
    }
}
