package dev.gyre.operators.internal.function.hash;

import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.row.Value;
import java.util.stream.IntStream;

/** Spark's hashes of values of any type but maps, bit for bit, so that buckets and samples agree with a Spark job's. */
public final class ValueHashes {
    private static final long SEED = 42;

    private ValueHashes() {}

    @Rule(
            name = "hash",
            arguments = "value...",
            doc = "The values' Murmur3 hash, an `INT` equal to Spark's. Nulls are passed over.")
    public static Expression hash(Invocation call) {
        return bind(call, "murmur3", DataType.INT);
    }

    @Rule(
            name = "xxhash64",
            arguments = "value...",
            doc = "The values' xxHash, a `BIGINT` equal to Spark's. Nulls are passed over.")
    public static Expression xxhash64(Invocation call) {
        return bind(call, "xxHash", DataType.BIGINT);
    }

    private static Expression bind(Invocation call, String method, DataType type) {
        call.requireCount(1, Integer.MAX_VALUE);
        if (call.arguments().stream().anyMatch(value -> Types.contains(value.type(), MapType.class::isInstance))) {
            throw call.mismatch(
                    "HASH_MAP_TYPE", "equal maps may differ in order. Hash sort_array(map_entries(...)) instead.");
        }
        return call.bind(ValueHashes.class, method, type, call.arguments());
    }

    public static int murmur3(@OrNull Value[] values, Hashers hashers) {
        return (int) hashers.hash(values, Murmur3.INSTANCE);
    }

    public static long xxHash(@OrNull Value[] values, Hashers hashers) {
        return hashers.hash(values, XxHash64.INSTANCE);
    }

    /** A hasher for each argument of one call. */
    public static final class Hashers {
        private final ValueHasher[] hashers;

        public Hashers(CallSite site) {
            hashers = IntStream.range(0, site.size())
                    .mapToObj(site::type)
                    .map(ValueHasher::of)
                    .toArray(ValueHasher[]::new);
        }

        long hash(Value[] values, HashAlgorithm algorithm) {
            long hash = SEED;
            for (int i = 0; i < values.length; i++) {
                if (!values[i].isNull()) {
                    hash = hashers[i].hash(values[i], algorithm, hash);
                }
            }
            return hash;
        }
    }
}
