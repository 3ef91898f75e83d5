package dev.gyre.operators.internal.row;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.List;

/**
 * Compares and hashes values of one type as SQL does: null first, NaN equal to itself and above all other numbers, -0.0
 * equal to 0.0, arrays and structs part by part. It keeps views, so each thread needs its own.
 */
public final class Ordering {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private enum Kind {
        WHOLE,
        FLOAT,
        DOUBLE,
        BYTES,
        WIDE_DECIMAL,
        ARRAY,
        STRUCT
    }

    private final Kind kind;
    private final Ordering[] parts;
    private final BinaryRow leftParts;
    private final BinaryRow rightParts;
    private final Value leftField;
    private final Value rightField;

    public Ordering(DataType type) {
        kind = kindOf(type);
        parts = partsOf(type).stream().map(Ordering::new).toArray(Ordering[]::new);
        leftParts = new BinaryRow(parts.length);
        rightParts = new BinaryRow(parts.length);
        leftField = new Value(type);
        rightField = new Value(type);
    }

    private static Kind kindOf(DataType type) {
        return switch (Layout.of(type)) {
            case BOOLEAN, BYTE, SHORT, INT, LONG -> Kind.WHOLE;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case SLICE -> {
                if (type instanceof AtomicType) {
                    yield Kind.BYTES;
                }
                if (type instanceof DecimalType) {
                    yield Kind.WIDE_DECIMAL;
                }
                yield type instanceof ArrayType ? Kind.ARRAY : Kind.STRUCT;
            }
        };
    }

    /** SQL does not order maps. Where one must be told from another, it counts as its keys and then its values. */
    private static List<DataType> partsOf(DataType type) {
        if (type instanceof ArrayType array) {
            return List.of(array.elementType());
        }
        if (type instanceof MapType map) {
            return List.of(new ArrayType(map.keyType()), new ArrayType(map.valueType()));
        }
        return type instanceof StructType struct
                ? struct.fields().stream().map(StructField::dataType).toList()
                : List.of();
    }

    public static int compareDoubles(double left, double right) {
        if (left < right) {
            return -1;
        }
        if (left > right) {
            return 1;
        }
        return left == right ? 0 : Boolean.compare(Double.isNaN(left), Double.isNaN(right));
    }

    /** The one bit pattern that stands for all doubles equal to this one. */
    public static double normalize(double value) {
        return Double.isNaN(value) ? Double.NaN : value + 0.0;
    }

    public static float normalize(float value) {
        return Float.isNaN(value) ? Float.NaN : value + 0.0f;
    }

    public int compare(Value left, Value right) {
        if (left.isNull() || right.isNull()) {
            return Boolean.compare(right.isNull(), left.isNull());
        }
        return switch (kind) {
            case WHOLE -> Long.compare(left.getLong(), right.getLong());
            case FLOAT -> compareDoubles(left.getFloat(), right.getFloat());
            case DOUBLE -> compareDoubles(left.getDouble(), right.getDouble());
            case BYTES, WIDE_DECIMAL, ARRAY, STRUCT -> compare(left.getSlice(), right.getSlice());
        };
    }

    /** Compares two fields, or two elements of arrays. */
    public int compare(BinaryRow left, int leftIndex, BinaryRow right, int rightIndex) {
        return compare(leftField.read(left, leftIndex), rightField.read(right, rightIndex));
    }

    /** Compares two values of a type that is held as bytes. */
    public int compare(Slice left, Slice right) {
        if (kind == Kind.BYTES) {
            return left.compareBytes(right);
        }
        if (kind == Kind.WIDE_DECIMAL) {
            int high = Long.compare(left.longAt(Long.BYTES), right.longAt(Long.BYTES));
            return high != 0 ? high : Long.compareUnsigned(left.longAt(0), right.longAt(0));
        }
        int common =
                Math.min(open(left, leftParts).size(), open(right, rightParts).size());
        for (int i = 0; i < common; i++) {
            int order = part(i).compare(leftParts, i, rightParts, i);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(leftParts.size(), rightParts.size());
    }

    /** Two nulls are equal. */
    public boolean equal(Value left, Value right) {
        return compare(left, right) == 0;
    }

    /** Equal values have equal hashes, well mixed in every bit. They are for tables in memory: never store one. */
    public long hash(Value value) {
        if (value.isNull()) {
            return 0;
        }
        return switch (kind) {
            case WHOLE -> mix(1, value.getLong());
            case FLOAT -> mix(1, Double.doubleToRawLongBits(normalize(value.getFloat())));
            case DOUBLE -> mix(1, Double.doubleToRawLongBits(normalize(value.getDouble())));
            case BYTES, WIDE_DECIMAL -> hashBytes(value.getSlice());
            case ARRAY, STRUCT -> hashParts(open(value.getSlice(), leftParts));
        };
    }

    public long hash(BinaryRow row, int index) {
        return hash(leftField.read(row, index));
    }

    private long hashParts(BinaryRow row) {
        long hash = row.size();
        for (int i = 0; i < row.size(); i++) {
            hash = mix(hash, part(i).hash(row, i));
        }
        return hash;
    }

    private static long hashBytes(Slice bytes) {
        long hash = bytes.length();
        int index = 0;
        for (; index + Long.BYTES <= bytes.length(); index += Long.BYTES) {
            hash = mix(hash, bytes.longAt(index));
        }
        long rest = 0;
        for (; index < bytes.length(); index++) {
            rest = (rest << Byte.SIZE) | (bytes.byteAt(index) & 0xFF);
        }
        return mix(hash, rest);
    }

    private static long mix(long hash, long word) {
        long mixed = (hash * MIX) ^ word;
        mixed = (mixed ^ (mixed >>> 32)) * MIX;
        return mixed ^ (mixed >>> 29);
    }

    private BinaryRow open(Slice value, BinaryRow view) {
        return kind == Kind.ARRAY ? view.wrapArray(value) : view.wrap(value);
    }

    private Ordering part(int index) {
        return parts[kind == Kind.ARRAY ? 0 : index];
    }
}
