package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;
import org.agrona.DirectBuffer;

/**
 * A reusable copy of a key, as little-endian words padded with zeros. Keys of every form are hashed and compared a word
 * at a time, and one of up to 8 bytes without a loop.
 */
final class Key {
    private final long seed;
    private long[] words = new long[4];
    private int bytes;
    private long hash;

    Key(long seed) {
        this.seed = seed;
    }

    Key set(long key) {
        words[0] = key;
        bytes = Long.BYTES;
        hash = hashOf(key);
        return this;
    }

    /** The hash that {@link #set(long)} would give. */
    long hashOf(long key) {
        return mix(start(seed, Long.BYTES), key);
    }

    Key set(long first, long second) {
        words[0] = first;
        words[1] = second;
        bytes = 2 * Long.BYTES;
        hash = mix(mix(start(seed, 2 * Long.BYTES), first), second);
        return this;
    }

    Key set(DirectBuffer buffer, int offset, int length) {
        if (length == Long.BYTES) {
            return set(buffer.getLong(offset));
        }
        fill(buffer, offset, length, 0);
        return rehash(length);
    }

    /** The given bytes, followed by the 8 of {@code suffix}. */
    Key set(DirectBuffer buffer, int offset, int length, long suffix) {
        fill(buffer, offset, length, 1);
        int usedBits = (length & 7) * Byte.SIZE;
        words[length >>> 3] |= suffix << usedBits;
        words[(length >>> 3) + 1] = usedBits == 0 ? 0 : suffix >>> (Long.SIZE - usedBits);
        return rehash(length + Long.BYTES);
    }

    Key setFrom(long record) {
        int length = LogRecord.keyBytes(record);
        reserve((length >>> 3) + 1);
        for (int word = 0; word < wordCount(length); word++) {
            words[word] = wordOf(record, word);
        }
        return rehash(length);
    }

    int bytes() {
        return bytes;
    }

    long hash() {
        return hash;
    }

    boolean isKeyOf(long record) {
        if (LogRecord.keyBytes(record) != bytes) {
            return false;
        }
        if (bytes <= Long.BYTES) {
            return bytes == 0 || wordOf(record, 0) == words[0];
        }
        for (int word = 0; word < wordCount(bytes); word++) {
            if (wordOf(record, word) != words[word]) {
                return false;
            }
        }
        return true;
    }

    void writeTo(long record) {
        for (int word = 0; word < wordCount(bytes); word++) {
            Native.putLong(LogRecord.key(record) + (long) word * Long.BYTES, words[word]);
        }
    }

    /** What {@link #hash()} gives for the key of a record. */
    static long hashOf(long record, long seed) {
        int length = LogRecord.keyBytes(record);
        long hash = start(seed, length);
        for (int word = 0; word < wordCount(length); word++) {
            hash = mix(hash, wordOf(record, word));
        }
        return hash;
    }

    private void fill(DirectBuffer buffer, int offset, int length, int spareWords) {
        int whole = length >>> 3;
        reserve(whole + 1 + spareWords);
        for (int word = 0; word < whole; word++) {
            words[word] = buffer.getLong(offset + word * Long.BYTES);
        }
        long rest = 0;
        for (int index = length - 1; index >= whole * Long.BYTES; index--) {
            rest = rest << Byte.SIZE | (buffer.getByte(offset + index) & 0xFF);
        }
        words[whole] = rest;
    }

    private Key rehash(int length) {
        long mixed = start(seed, length);
        for (int word = 0; word < wordCount(length); word++) {
            mixed = mix(mixed, words[word]);
        }
        bytes = length;
        hash = mixed;
        return this;
    }

    private void reserve(int count) {
        if (count > words.length) {
            words = new long[Math.max(count, 2 * words.length)];
        }
    }

    private static int wordCount(int bytes) {
        return (bytes + 7) >>> 3;
    }

    private static long wordOf(long record, int word) {
        return Native.getLong(LogRecord.key(record) + (long) word * Long.BYTES);
    }

    private static long start(long seed, int bytes) {
        return seed + bytes * 0x9E3779B97F4A7C15L;
    }

    /** Key groups rest on this function, so a change to it is a change of the checkpoint format. */
    private static long mix(long hash, long word) {
        long mixed = (hash ^ word) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 32);
    }
}
