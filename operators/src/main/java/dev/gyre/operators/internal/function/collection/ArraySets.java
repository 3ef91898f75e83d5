package dev.gyre.operators.internal.function.collection;

import static dev.gyre.operators.internal.function.collection.ArrayLookups.ARRAY;

import dev.gyre.api.ArrayType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.core.ValueIndex;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Arrays as sets. Results keep the order in which elements first occur, and null counts as an element. */
public final class ArraySets {
    private static final String MISMATCH = "BINARY_ARRAY_DIFF_TYPES";

    private ArraySets() {}

    @Scalar(name = "array_distinct", doc = "Each element once, in the order of first occurrence.")
    @Sql(ARRAY)
    public static Slice distinct(
            @Sql(ARRAY) BinaryRow array, @Scratch("T") ValueIndex seen, @Scratch("T") Value element, ArrayWriter out) {
        return appendNew(array, seen.clear(), element, out).slice();
    }

    @Scalar(name = "array_union", mismatch = MISMATCH, doc = "The distinct elements of both arrays.")
    @Sql(ARRAY)
    public static Slice union(
            @Sql(ARRAY) BinaryRow left,
            @Sql(ARRAY) BinaryRow right,
            @Scratch("T") ValueIndex seen,
            @Scratch("T") Value element,
            ArrayWriter out) {
        return appendNew(right, seen, element, appendNew(left, seen.clear(), element, out))
                .slice();
    }

    @Scalar(
            name = "array_except",
            mismatch = MISMATCH,
            doc = "The distinct elements of the first array that are not in the second.")
    @Sql(ARRAY)
    public static Slice except(
            @Sql(ARRAY) BinaryRow left,
            @Sql(ARRAY) BinaryRow right,
            @Scratch("T") ValueIndex seen,
            @Scratch("T") Value element,
            ArrayWriter out) {
        return appendNew(left, fill(seen, right, element), element, out).slice();
    }

    @Scalar(
            name = "array_intersect",
            mismatch = MISMATCH,
            doc = "The distinct elements of the first array that are also in the second.")
    @Sql(ARRAY)
    public static Slice intersect(
            @Sql(ARRAY) BinaryRow left,
            @Sql(ARRAY) BinaryRow right,
            @Scratch("T") ValueIndex wanted,
            @Scratch("T") ValueIndex seen,
            @Scratch("T") Value element,
            ArrayWriter out) {
        fill(wanted, right, element);
        seen.clear();
        for (int i = 0; i < left.size(); i++) {
            if (wanted.indexOf(element.read(left, i)) != ValueIndex.ABSENT && seen.add(element)) {
                element.appendTo(out);
            }
        }
        return out.slice();
    }

    @Scalar(
            name = "arrays_overlap",
            mismatch = MISMATCH,
            doc = "Whether the arrays share an element; null if they do not, but a null element might.")
    public static boolean overlap(
            @Sql(ARRAY) BinaryRow left,
            @Sql(ARRAY) BinaryRow right,
            @Scratch("T") ValueIndex wanted,
            @Scratch("T") Value element,
            NullResult result) {
        boolean sawNull = fill(wanted, right, element).hasNull();
        for (int i = 0; i < left.size(); i++) {
            if (left.isNull(i)) {
                sawNull = true;
            } else if (wanted.indexOf(element.read(left, i)) != ValueIndex.ABSENT) {
                return true;
            }
        }
        if (sawNull && left.size() > 0 && right.size() > 0) {
            result.none();
        }
        return false;
    }

    @Rule(
            name = "array_distinct",
            aliases = {"array_union", "array_except", "array_intersect", "arrays_overlap"})
    public static @Nullable Expression requireComparable(Invocation call) {
        for (Expression argument : call.arguments()) {
            if (argument.type() instanceof ArrayType array) {
                call.requireOrderable(array.elementType());
            } else if (call.size() == 2) {
                throw call.mismatch(MISMATCH, "both arguments must be arrays.");
            }
        }
        return null;
    }

    private static ValueIndex fill(ValueIndex set, BinaryRow array, Value element) {
        set.clear();
        for (int i = 0; i < array.size(); i++) {
            set.add(element.read(array, i));
        }
        return set;
    }

    private static ArrayWriter appendNew(BinaryRow array, ValueIndex seen, Value element, ArrayWriter out) {
        for (int i = 0; i < array.size(); i++) {
            if (seen.add(element.read(array, i))) {
                element.appendTo(out);
            }
        }
        return out;
    }
}
