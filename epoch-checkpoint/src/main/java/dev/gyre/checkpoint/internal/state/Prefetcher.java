package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;
import org.agrona.BitUtil;

/**
 * Java has no instruction to prefetch, and a plain read holds up the instructions far behind it. So the reads for many
 * keys are made in loops that do little else, where the processor can have a dozen of them under way at once.
 */
final class Prefetcher {
    private static final int MOST_KEYS = 64;
    /** A record's sequence and size are not read by a lookup. */
    private static final int FIRST_READ_OFFSET = 16;

    private final Log log;
    private final Key hasher;
    private final long[] found = new long[MOST_KEYS];
    /** Keeps the compiler from dropping the reads. */
    long touched;

    Prefetcher(Log log, Key hasher) {
        this.log = log;
        this.hasher = hasher;
    }

    void fetch(HashIndex index, long[] keys, int count, int valueBytes) {
        int fetched = Math.min(count, MOST_KEYS);
        for (int key = 0; key < fetched; key++) {
            found[key] = hasher.hashOf(keys[key]);
        }
        fetchHashed(index, found, fetched, valueBytes);
    }

    void fetchHashed(HashIndex index, long[] hashes, int count, int valueBytes) {
        int fetched = Math.min(count, MOST_KEYS);
        long sum = 0;
        for (int key = 0; key < fetched; key++) {
            sum += index.touch(hashes[key]);
        }
        for (int key = 0; key < fetched; key++) {
            found[key] = index.guess(hashes[key]);
        }
        // The last word of the key, if no value is wanted.
        int lastOffset = LogRecord.HEADER_BYTES + LogRecord.align(Math.min(valueBytes, Log.PAGE_BYTES));
        for (int offset = FIRST_READ_OFFSET; offset < lastOffset; offset += BitUtil.CACHE_LINE_LENGTH) {
            sum += touch(fetched, offset);
        }
        touched = sum + touch(fetched, lastOffset);
    }

    /** Lists the cache lines of the record that the index guesses for a hash. */
    void listRecord(HashIndex index, long hash, int bytes, Fetches fetches) {
        long position = index.guess(hash);
        if (position != Log.NONE) {
            long record = log.address(position);
            int inPage = Log.PAGE_BYTES - Long.BYTES - (int) (position & (Log.PAGE_BYTES - 1));
            int lastOffset = Math.min(inPage, LogRecord.HEADER_BYTES + LogRecord.align(bytes) - Long.BYTES);
            for (int offset = FIRST_READ_OFFSET; offset < lastOffset; offset += BitUtil.CACHE_LINE_LENGTH) {
                fetches.add(record + offset);
            }
            fetches.add(record + lastOffset);
        }
    }

    private long touch(int count, int offset) {
        long sum = 0;
        for (int key = 0; key < count; key++) {
            long position = found[key];
            if (position != Log.NONE && Log.inOnePage(position, position + offset)) {
                sum += Native.getLong(log.address(position + offset));
            }
        }
        return sum;
    }
}
