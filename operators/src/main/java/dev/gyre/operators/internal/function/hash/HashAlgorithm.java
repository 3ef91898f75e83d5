package dev.gyre.operators.internal.function.hash;

import dev.gyre.operators.internal.row.Slice;

/** One of Spark's two hashes of values. The hash of one value is the seed of the next. */
sealed interface HashAlgorithm permits Murmur3, XxHash64 {
    long hashInt(int value, long seed);

    long hashLong(long value, long seed);

    long hashBytes(Slice bytes, long seed);
}
