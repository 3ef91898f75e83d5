package dev.gyre.operators.internal.function.hash;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.math.BigInteger;

/** Feeds values of one type, which are not null, to an algorithm in the form that Spark does. Owned by one thread. */
interface ValueHasher {
    long hash(Value value, HashAlgorithm algorithm, long seed);

    static ValueHasher of(DataType type) {
        if (Types.isNested(type)) {
            return ofParts(type);
        }
        return switch (Layout.of(type)) {
            case BOOLEAN, BYTE, SHORT, INT -> (value, algorithm, seed) -> algorithm.hashInt(value.getInt(), seed);
            case LONG -> (value, algorithm, seed) -> algorithm.hashLong(value.getLong(), seed);
            case FLOAT ->
                (value, algorithm, seed) ->
                        algorithm.hashInt(Float.floatToIntBits(Ordering.normalize(value.getFloat())), seed);
            case DOUBLE ->
                (value, algorithm, seed) ->
                        algorithm.hashLong(Double.doubleToLongBits(Ordering.normalize(value.getDouble())), seed);
            case SLICE ->
                type instanceof DecimalType
                        ? ofWideDecimal()
                        : (value, algorithm, seed) -> algorithm.hashBytes(value.getSlice(), seed);
        };
    }

    private static ValueHasher ofParts(DataType type) {
        boolean isArray = type instanceof ArrayType;
        ValueHasher[] hashers = Types.parts(type).stream().map(ValueHasher::of).toArray(ValueHasher[]::new);
        Value[] holders = Types.parts(type).stream().map(Value::new).toArray(Value[]::new);
        BinaryRow view = new BinaryRow(hashers.length);
        return (value, algorithm, seed) -> {
            BinaryRow parts = isArray ? view.wrapArray(value.getSlice()) : view.wrap(value.getSlice());
            long hash = seed;
            for (int i = 0; i < parts.size(); i++) {
                int kind = isArray ? 0 : i;
                if (!parts.isNull(i)) {
                    hash = hashers[kind].hash(holders[kind].read(parts, i), algorithm, hash);
                }
            }
            return hash;
        };
    }

    /** Hashes the bytes of {@link BigInteger#toByteArray}: the highest first, and no more than the sign needs. */
    private static ValueHasher ofWideDecimal() {
        SliceBuilder bigEndian = new SliceBuilder(2 * Long.BYTES);
        return (value, algorithm, seed) -> {
            Slice littleEndian = value.getSlice();
            int top = littleEndian.length() - 1;
            while (top > 0 && littleEndian.byteAt(top) == littleEndian.byteAt(top - 1) >> (Byte.SIZE - 1)) {
                top--;
            }
            bigEndian.clear();
            for (int i = top; i >= 0; i--) {
                bigEndian.appendByte(littleEndian.byteAt(i));
            }
            return algorithm.hashBytes(bigEndian.slice(), seed);
        };
    }
}
