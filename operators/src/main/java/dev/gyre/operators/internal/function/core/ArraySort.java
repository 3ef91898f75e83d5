package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.function.Closure;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code array_sort}, and what one call site of it keeps. */
public final class ArraySort extends IndexSorter {
    private final BinaryRow elements = new BinaryRow(0);
    private final Ordering ordering;
    private final Value element;
    private @Nullable Closure comparator;

    public ArraySort(ArrayType type) {
        ordering = new Ordering(type.elementType());
        element = new Value(type.elementType());
    }

    @Rule(
            name = "array_sort",
            lambdas = true,
            arguments = "array[, (a, b) -> order]",
            doc =
                    "The elements in ascending order with nulls last, or by a lambda that gives a negative `INT`, zero or a positive one.")
    public static Expression arraySort(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 1, 0, 1);
        Expression array = HigherOrder.array(call, 0);
        DataType element = HigherOrder.elementType(array);
        if (call.lambdas().isEmpty()) {
            call.requireOrderable(element);
            return call.bind(ArraySort.class, "ascending", array.type(), List.of(array));
        }
        Lambda comparator = call.lambda(0, element, element);
        if (comparator.type() != DataType.INT) {
            throw call.mismatch(
                    "UNEXPECTED_RETURN_TYPE",
                    "the lambda must give INT, not %s. Add a cast."
                            .formatted(comparator.type().sql()));
        }
        return call.bind(ArraySort.class, "byComparator", array.type(), List.of(array, comparator));
    }

    public static Slice ascending(Slice array, ArraySort site, ArrayWriter out) {
        int[] order = site.sort(site.elements.wrapArray(array).size());
        for (int i = 0; i < site.elements.size(); i++) {
            site.element.read(site.elements, order[i]).appendTo(out);
        }
        return out.slice();
    }

    public static Slice byComparator(Slice array, Closure comparator, ArraySort site, ArrayWriter out) {
        site.comparator = comparator;
        return ascending(array, site, out);
    }

    @Override
    protected int compare(int left, int right) {
        if (comparator == null) {
            int nullsLast = Boolean.compare(elements.isNull(left), elements.isNull(right));
            return nullsLast != 0 ? nullsLast : ordering.compare(elements, left, elements, right);
        }
        comparator.parameter(0).read(elements, left);
        comparator.parameter(1).read(elements, right);
        Value order = comparator.call();
        if (order.isNull()) {
            throw DataException.about(
                    "COMPARATOR_RETURNS_NULL",
                    "The comparator gave null for {} and {}. Make it give a number for every pair, nulls too.",
                    comparator.parameter(0),
                    comparator.parameter(1));
        }
        return order.getInt();
    }
}
