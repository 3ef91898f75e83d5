package dev.gyre.operators.internal.function.collection;

import static dev.gyre.operators.internal.function.collection.ArrayLookups.ARRAY;

import dev.gyre.api.ArrayType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Constant;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.core.Draws;
import dev.gyre.operators.internal.function.core.IndexSorter;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The functions that order an array's elements, or take the first in order. */
public final class ArrayOrders {
    private ArrayOrders() {}

    @Scalar(name = "array_min", canFail = false, doc = "The least element that is not null.")
    @Sql("T")
    public static Value min(@Sql(ARRAY) BinaryRow array, @Scratch Ordering ordering, @Scratch Value element) {
        return extreme(array, -1, ordering, element);
    }

    @Scalar(
            name = "array_max",
            canFail = false,
            doc = "The greatest element that is not null. NaN is above all other numbers.")
    @Sql("T")
    public static Value max(@Sql(ARRAY) BinaryRow array, @Scratch Ordering ordering, @Scratch Value element) {
        return extreme(array, 1, ordering, element);
    }

    private static Value extreme(BinaryRow array, int direction, Ordering ordering, Value element) {
        int best = -1;
        for (int i = 0; i < array.size(); i++) {
            if (!array.isNull(i)
                    && (best < 0 || Integer.signum(ordering.compare(array, i, array, best)) == direction)) {
                best = i;
            }
        }
        return ArrayLookups.get(array, best, element);
    }

    /** Sorts the indexes of an array by its elements. */
    public static final class ByElement extends IndexSorter {
        private final Ordering ordering;
        private BinaryRow array = new BinaryRow(0);

        public ByElement(Ordering ordering) {
            this.ordering = ordering;
        }

        int[] sort(BinaryRow elements) {
            array = elements;
            return sort(array.size());
        }

        @Override
        protected int compare(int left, int right) {
            return ordering.compare(array, left, array, right);
        }
    }

    @Rule(
            name = "sort_array",
            arguments = "array[, ascending]",
            doc = "The elements in ascending order with nulls first, or the reverse of that.")
    public static @Nullable Expression sort(Invocation call) {
        call.requireCount(1, 2);
        if (call.type(0) instanceof ArrayType array) {
            call.requireOrderable(array.elementType());
        }
        return call.withDefaults(1, Literal.TRUE);
    }

    @Scalar(name = "sort_array")
    @Sql("$0")
    public static Slice sort(
            @Sql(ARRAY) BinaryRow array,
            @Constant @Exact boolean ascending,
            @Scratch("T") ByElement sorter,
            @Scratch("T") Value element,
            ArrayWriter out) {
        int[] order = sorter.sort(array);
        for (int i = 0; i < array.size(); i++) {
            element.read(array, order[ascending ? i : array.size() - 1 - i]).appendTo(out);
        }
        return out.slice();
    }

    @Scalar(name = "reverse")
    @Sql("$0")
    public static Slice reverse(@Sql(ARRAY) BinaryRow array, @Scratch("T") Value element, ArrayWriter out) {
        for (int i = array.size() - 1; i >= 0; i--) {
            element.read(array, i).appendTo(out);
        }
        return out.slice();
    }

    @Scalar(
            name = "shuffle",
            deterministic = false,
            doc = "The elements in a random order. It is not the one that Spark draws.")
    @Sql("$0")
    public static Slice shuffle(
            @Sql(ARRAY) BinaryRow array,
            @Scratch("T") Value element,
            Draws draws,
            IntArrayList remaining,
            ArrayWriter out) {
        remaining.clear();
        for (int i = 0; i < array.size(); i++) {
            remaining.addInt(i);
        }
        while (!remaining.isEmpty()) {
            element.read(array, remaining.fastUnorderedRemove(draws.nextInt(remaining.size())))
                    .appendTo(out);
        }
        return out.slice();
    }

    @Scalar(name = "shuffle", deterministic = false)
    @Sql("$0")
    public static Slice shuffle(
            @Sql(ARRAY) BinaryRow array,
            @Constant @Exact long seed,
            @Scratch("T") Value element,
            Draws draws,
            IntArrayList remaining,
            ArrayWriter out) {
        return shuffle(array, element, draws.seededBy(seed), remaining, out);
    }
}
