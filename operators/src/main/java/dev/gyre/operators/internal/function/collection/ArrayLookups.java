package dev.gyre.operators.internal.function.collection;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Questions about an array and its elements. */
public final class ArrayLookups {
    static final String ARRAY = "ARRAY<T>";
    static final String MISMATCH = "ARRAY_FUNCTION_DIFF_TYPES";

    private ArrayLookups() {}

    @Scalar(
            name = "size",
            aliases = "cardinality",
            priority = 1,
            canFail = false,
            doc = "The number of elements or entries.")
    public static int size(@Sql(ARRAY) BinaryRow array) {
        return array.size();
    }

    @Scalar(name = "array_size", canFail = false, doc = "The number of elements.")
    public static int arraySize(@Sql(ARRAY) BinaryRow array) {
        return array.size();
    }

    @Scalar(name = "get", canFail = false, doc = "The element at an index, counting from 0; null if there is none.")
    @Sql("T")
    public static Value get(@Sql(ARRAY) BinaryRow array, int index, @Scratch Value element) {
        return index < 0 || index >= array.size() ? element.setNull() : element.read(array, index);
    }

    @Scalar(
            name = "element_at",
            doc =
                    "The element at a position, counting from 1 or, if negative, from the end; or a map's value for a key, if any.")
    @Sql("T")
    public static Value elementAt(@Sql(ARRAY) BinaryRow array, @Exact int position, @Scratch Value element) {
        if (Math.abs((long) position) > array.size()) {
            throw DataException.about(
                    "INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
                    "There is no position {} among {} elements. Use try_element_at to get null instead.",
                    position,
                    array.size());
        }
        return tryElementAt(array, position, element);
    }

    @Scalar(name = "try_element_at", doc = "Position 0 still fails.")
    @Sql("T")
    public static Value tryElementAt(@Sql(ARRAY) BinaryRow array, @Exact int position, @Scratch Value element) {
        return get(array, indexOf(position, array.size()), element);
    }

    @Scalar(
            name = "array_contains",
            mismatch = MISMATCH,
            canFail = false,
            doc = "Whether an element equals the value; null if none does but one is null.")
    public static boolean contains(
            @Sql(ARRAY) BinaryRow array,
            @Sql("T") Value value,
            @Scratch("T") Value element,
            @Scratch("T") Ordering ordering,
            NullResult result) {
        boolean sawNull = false;
        for (int i = 0; i < array.size(); i++) {
            if (ordering.equal(element.read(array, i), value)) {
                return true;
            }
            sawNull |= element.isNull();
        }
        if (sawNull) {
            result.none();
        }
        return false;
    }

    @Scalar(
            name = "array_position",
            mismatch = MISMATCH,
            canFail = false,
            doc = "The position of the first element that equals the value, counting from 1, or 0.")
    public static long position(
            @Sql(ARRAY) BinaryRow array,
            @Sql("T") Value value,
            @Scratch("T") Value element,
            @Scratch("T") Ordering ordering) {
        for (int i = 0; i < array.size(); i++) {
            if (ordering.equal(element.read(array, i), value)) {
                return i + 1L;
            }
        }
        return 0;
    }

    /** A bare null is a mistake where it would make the answer null for every row. */
    @Rule(name = "array_contains", aliases = "map_contains_key")
    public static @Nullable Expression refuseBareNull(Invocation call) {
        if (call.arguments().stream().anyMatch(argument -> argument.type() == DataType.VOID)) {
            throw call.mismatch("NULL_TYPE", "nothing equals NULL. Use exists(array, x -> x IS NULL).");
        }
        return null;
    }

    /** The index from 0 of a position that counts from 1, or back from -1. */
    static int indexOf(int position, int size) {
        if (position == 0) {
            throw new DataException(
                    "INVALID_INDEX_OF_ZERO", "There is no position 0. The first is 1, and the last is -1.");
        }
        return position > 0 ? position - 1 : size + position;
    }
}
