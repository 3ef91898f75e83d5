package dev.gyre.operators.internal.function.collection;

import static dev.gyre.operators.internal.function.collection.ArrayLookups.ARRAY;
import static dev.gyre.operators.internal.function.collection.ArrayLookups.MISMATCH;

import dev.gyre.api.ArrayType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Makes arrays from parts of others. */
public final class ArrayEditing {
    private ArrayEditing() {}

    @Scalar(
            name = "array_append",
            mismatch = MISMATCH,
            doc = "The array with the value, which may be null, at its end.")
    @Sql(ARRAY)
    public static Slice append(
            @Sql(ARRAY) BinaryRow array, @OrNull @Sql("T") Value value, @Scratch("T") Value element, ArrayWriter out) {
        return insert(array, -1, value, element, out);
    }

    @Scalar(
            name = "array_prepend",
            mismatch = MISMATCH,
            doc = "The array with the value, which may be null, at its start.")
    @Sql(ARRAY)
    public static Slice prepend(
            @Sql(ARRAY) BinaryRow array, @OrNull @Sql("T") Value value, @Scratch("T") Value element, ArrayWriter out) {
        return insert(array, 1, value, element, out);
    }

    @Scalar(
            name = "array_insert",
            mismatch = MISMATCH,
            doc =
                    "The array with the value at a position, counting from 1 or, if negative, from the end. Nulls fill any gap.")
    @Sql(ARRAY)
    public static Slice insert(
            @Sql(ARRAY) BinaryRow array,
            @Exact int position,
            @OrNull @Sql("T") Value value,
            @Scratch("T") Value element,
            ArrayWriter out) {
        int size = array.size();
        int index = ArrayLookups.indexOf(position, size + 1);
        int split = Math.max(0, Math.min(size, index));
        out.reserve(Math.abs((long) position));
        appendNulls(index - split, appendRange(array, 0, split, element, out));
        value.appendTo(out);
        return appendRange(array, split, size, element, appendNulls(split - index, out))
                .slice();
    }

    @Scalar(name = "array_remove", mismatch = MISMATCH, doc = "Without the elements that equal the value.")
    @Sql(ARRAY)
    public static Slice remove(
            @Sql(ARRAY) BinaryRow array,
            @Sql("T") Value value,
            @Scratch("T") Value element,
            @Scratch("T") Ordering ordering,
            ArrayWriter out) {
        for (int i = 0; i < array.size(); i++) {
            if (!ordering.equal(element.read(array, i), value)) {
                element.appendTo(out);
            }
        }
        return out.slice();
    }

    @Scalar(name = "array_compact", doc = "Without the nulls.")
    @Sql(ARRAY)
    public static Slice compact(@Sql(ARRAY) BinaryRow array, @Scratch("T") Value element, ArrayWriter out) {
        for (int i = 0; i < array.size(); i++) {
            if (!array.isNull(i)) {
                element.read(array, i).appendTo(out);
            }
        }
        return out.slice();
    }

    @Scalar(name = "array_repeat", doc = "An array of the value so many times.")
    @Sql(ARRAY)
    public static Slice repeat(@OrNull @Sql("T") Value value, @Exact int times, ArrayWriter out) {
        out.reserve(times);
        for (int i = 0; i < times; i++) {
            value.appendTo(out);
        }
        return out.slice();
    }

    @Scalar(
            name = "slice",
            doc = "At most `length` elements from a position, which counts from 1 or, if negative, from the end.")
    @Sql(ARRAY)
    public static Slice slice(
            @Sql(ARRAY) BinaryRow array, int position, int length, @Scratch("T") Value element, ArrayWriter out) {
        if (position == 0) {
            throw new DataException(
                    "INVALID_PARAMETER_VALUE.START", "A slice cannot start at 0. The first position is 1.");
        }
        if (length < 0) {
            throw DataException.about("INVALID_PARAMETER_VALUE.LENGTH", "A slice cannot have the length {}.", length);
        }
        int from = ArrayLookups.indexOf(position, array.size());
        return (from < 0 ? out : appendRange(array, from, from + Math.min(length, array.size() - from), element, out))
                .slice();
    }

    @Scalar(
            name = "flatten",
            doc = "The elements of an array's arrays, one after another; null if one of the arrays is.")
    @Sql(ARRAY)
    public static @Nullable Slice flatten(
            @Sql("ARRAY<ARRAY<T>>") BinaryRow arrays,
            BinaryRow array,
            @Scratch Slice view,
            @Scratch("T") Value element,
            ArrayWriter out) {
        for (int i = 0; i < arrays.size(); i++) {
            if (arrays.isNull(i)) {
                return null;
            }
            array.wrapArray(arrays.getSlice(i, view));
            appendRange(array, 0, array.size(), element, out);
        }
        return out.slice();
    }

    /** What {@code concat} binds for arrays. */
    public static Slice concat(
            @Sql(ARRAY) Value[] arrays, BinaryRow array, @Scratch("T") Value element, ArrayWriter out) {
        for (Value each : arrays) {
            array.wrapArray(each.getSlice());
            appendRange(array, 0, array.size(), element, out);
        }
        return out.slice();
    }

    @Rule(
            name = "arrays_zip",
            arguments = "array...",
            doc =
                    "A struct for each index, of the arrays' elements there. It is as long as the longest, and nulls fill the others.")
    public static Expression zip(Invocation call) {
        StructType struct = new StructType();
        for (int i = 0; i < call.size(); i++) {
            if (!(call.type(i) instanceof ArrayType array)) {
                throw call.wrongType(i, "an array");
            }
            struct = struct.add(fieldName(call.argument(i), i), array.elementType());
        }
        return call.bind(ArrayEditing.class, "zipArrays", new ArrayType(struct), call.arguments());
    }

    /** The name of a column or field, also one taken from each struct of an array; else the argument's index. */
    private static String fieldName(Expression array, int index) {
        Expression named = array instanceof Labeled
                        && Expressions.unlabeled(array) instanceof Call transform
                        && transform.name().equals("transform")
                        && transform.arguments().get(1) instanceof Lambda lambda
                ? lambda.body()
                : array;
        return named instanceof ColumnRef column
                ? column.name()
                : named instanceof Field field ? field.name() : "" + index;
    }

    /** Writes the structs of one {@code arrays_zip}. */
    public static final class Zipper {
        private final BinaryRow array = new BinaryRow(0);
        private final Layout[] layouts;
        private final RowWriter struct;

        public Zipper(CallSite site) {
            layouts = Types.parts(((ArrayType) site.resultType()).elementType()).stream()
                    .map(Layout::of)
                    .toArray(Layout[]::new);
            struct = new RowWriter(layouts.length, site.settings().maxRowBytes());
        }

        /** The struct of the elements at an index, or null if no array is that long. */
        @Nullable
        Slice structAt(Value[] arrays, int index) {
            boolean any = false;
            struct.reset();
            for (int i = 0; i < arrays.length; i++) {
                if (index < array.wrapArray(arrays[i].getSlice()).size()) {
                    struct.copy(i, array, index, layouts[i]);
                    any = true;
                } else {
                    struct.setNull(i);
                }
            }
            return any ? struct.slice() : null;
        }
    }

    public static Slice zipArrays(Value[] arrays, Zipper zipper, ArrayWriter out) {
        for (Slice next = zipper.structAt(arrays, 0); next != null; next = zipper.structAt(arrays, out.size())) {
            out.setSlice(out.size(), next);
        }
        return out.slice();
    }

    private static ArrayWriter appendRange(BinaryRow array, int from, int to, Value element, ArrayWriter out) {
        for (int i = from; i < to; i++) {
            element.read(array, i).appendTo(out);
        }
        return out;
    }

    private static ArrayWriter appendNulls(int count, ArrayWriter out) {
        for (int i = 0; i < count; i++) {
            out.setNull(out.size());
        }
        return out;
    }
}
