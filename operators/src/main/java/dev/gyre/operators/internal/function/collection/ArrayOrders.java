package dev.gyre.operators.internal.function.collection;

import static dev.gyre.operators.internal.function.collection.ArrayLookups.ARRAY;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.math.Draws;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.List;
import java.util.function.IntBinaryOperator;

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

    /** Compares the elements of one array by their indexes. */
    public static final class ByElement implements IntBinaryOperator {
        private final IndexSorter sorter = new IndexSorter();
        private BinaryRow array = new BinaryRow(0);
        private Ordering ordering = new Ordering(DataType.VOID);

        int[] sort(BinaryRow newArray, Ordering newOrdering) {
            array = newArray;
            ordering = newOrdering;
            return sorter.sort(array.size(), this);
        }

        @Override
        public int applyAsInt(int left, int right) {
            return ordering.compare(array, left, array, right);
        }
    }

    @Scalar(name = "sort_array", doc = "The elements in ascending order with nulls first, or the reverse of that.")
    @Sql("$0")
    public static Slice sort(
            @Sql(ARRAY) BinaryRow array,
            @Scratch("T") Ordering ordering,
            @Scratch("T") Value element,
            ByElement sorter,
            ArrayWriter out) {
        return sort(array, true, ordering, element, sorter, out);
    }

    @Scalar(name = "sort_array")
    @Sql("$0")
    public static Slice sort(
            @Sql(ARRAY) BinaryRow array,
            @Exact boolean ascending,
            @Scratch("T") Ordering ordering,
            @Scratch("T") Value element,
            ByElement sorter,
            ArrayWriter out) {
        int[] order = sorter.sort(array, ordering);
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

    @Rule(
            name = "shuffle",
            arguments = "array[, seed]",
            doc = "The elements in a random order. It is not the one that Spark draws.")
    public static Expression shuffle(Invocation call) {
        call.requireCount(1, 2);
        if (!(call.type(0) instanceof ArrayType)) {
            throw call.wrongType(0, "an array");
        }
        Expression draw = call.resolve("rand", call.arguments().subList(1, call.size()));
        return call.bind(ArrayOrders.class, "shuffleBy", call.type(0), List.of(call.argument(0), draw));
    }

    public static Slice shuffleBy(
            @Sql(ARRAY) BinaryRow array,
            double draw,
            @Scratch("T") Value element,
            IndexSorter indexes,
            ArrayWriter out) {
        int[] remaining = indexes.identity(array.size());
        for (int count = array.size(); count > 0; count--) {
            int chosen = Draws.below(count, draw, count);
            element.read(array, remaining[chosen]).appendTo(out);
            remaining[chosen] = remaining[count - 1];
        }
        return out.slice();
    }
}
