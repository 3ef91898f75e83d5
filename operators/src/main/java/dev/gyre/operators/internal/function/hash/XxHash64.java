package dev.gyre.operators.internal.function.hash;

import dev.gyre.operators.internal.row.Slice;

/** XXH64. A number hashes as its little-endian bytes. */
enum XxHash64 implements HashAlgorithm {
    INSTANCE;

    private static final long PRIME_1 = 0x9E3779B185EBCA87L;
    private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME_3 = 0x165667B19E3779F9L;
    private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME_5 = 0x27D4EB2F165667C5L;
    private static final int STRIPE_BYTES = 32;

    @Override
    public long hashInt(int value, long seed) {
        return finish(mixInt(seed + PRIME_5 + Integer.BYTES, value));
    }

    @Override
    public long hashLong(long value, long seed) {
        return finish(mixLong(seed + PRIME_5 + Long.BYTES, value));
    }

    @Override
    public long hashBytes(Slice bytes, long seed) {
        int length = bytes.length();
        int at = length - length % STRIPE_BYTES;
        long hash = (at > 0 ? stripes(bytes, at, seed) : seed + PRIME_5) + length;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            hash = mixLong(hash, bytes.longAt(at));
        }
        if (at + Integer.BYTES <= length) {
            hash = mixInt(hash, bytes.buffer().getInt(bytes.offset() + at));
            at += Integer.BYTES;
        }
        for (; at < length; at++) {
            hash = Long.rotateLeft(hash ^ (Byte.toUnsignedLong(bytes.byteAt(at)) * PRIME_5), 11) * PRIME_1;
        }
        return finish(hash);
    }

    private static long stripes(Slice bytes, int end, long seed) {
        long first = seed + PRIME_1 + PRIME_2;
        long second = seed + PRIME_2;
        long third = seed;
        long fourth = seed - PRIME_1;
        for (int at = 0; at < end; at += STRIPE_BYTES) {
            first = round(first, bytes.longAt(at));
            second = round(second, bytes.longAt(at + Long.BYTES));
            third = round(third, bytes.longAt(at + 2 * Long.BYTES));
            fourth = round(fourth, bytes.longAt(at + 3 * Long.BYTES));
        }
        long hash = Long.rotateLeft(first, 1)
                + Long.rotateLeft(second, 7)
                + Long.rotateLeft(third, 12)
                + Long.rotateLeft(fourth, 18);
        return merge(merge(merge(merge(hash, first), second), third), fourth);
    }

    private static long round(long lane, long value) {
        return Long.rotateLeft(lane + value * PRIME_2, 31) * PRIME_1;
    }

    private static long merge(long hash, long lane) {
        return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
    }

    private static long mixLong(long hash, long value) {
        return Long.rotateLeft(hash ^ round(0, value), 27) * PRIME_1 + PRIME_4;
    }

    private static long mixInt(long hash, int value) {
        return Long.rotateLeft(hash ^ (Integer.toUnsignedLong(value) * PRIME_1), 23) * PRIME_2 + PRIME_3;
    }

    private static long finish(long mixed) {
        long hash = (mixed ^ (mixed >>> 33)) * PRIME_2;
        hash = (hash ^ (hash >>> 29)) * PRIME_3;
        return hash ^ (hash >>> 32);
    }
}
