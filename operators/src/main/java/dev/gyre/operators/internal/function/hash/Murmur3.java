package dev.gyre.operators.internal.function.hash;

import dev.gyre.operators.internal.row.Slice;

/** MurmurHash3 of 32 bits, with Spark's departure from it: each byte after the last whole block is a block. */
enum Murmur3 implements HashAlgorithm {
    INSTANCE;

    @Override
    public long hashInt(int value, long seed) {
        return finish(mix((int) seed, value), Integer.BYTES);
    }

    @Override
    public long hashLong(long value, long seed) {
        return finish(mix(mix((int) seed, (int) value), (int) (value >>> Integer.SIZE)), Long.BYTES);
    }

    @Override
    public long hashBytes(Slice bytes, long seed) {
        int hash = (int) seed;
        int at = 0;
        for (; at + Integer.BYTES <= bytes.length(); at += Integer.BYTES) {
            hash = mix(hash, bytes.buffer().getInt(bytes.offset() + at));
        }
        for (; at < bytes.length(); at++) {
            hash = mix(hash, bytes.byteAt(at));
        }
        return finish(hash, bytes.length());
    }

    private static int mix(int hash, int block) {
        int scrambled = Integer.rotateLeft(block * 0xCC9E2D51, 15) * 0x1B873593;
        return Integer.rotateLeft(hash ^ scrambled, 13) * 5 + 0xE6546B64;
    }

    private static int finish(int mixed, int length) {
        int hash = mixed ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85EBCA6B;
        hash = (hash ^ (hash >>> 13)) * 0xC2B2AE35;
        return hash ^ (hash >>> 16);
    }
}
