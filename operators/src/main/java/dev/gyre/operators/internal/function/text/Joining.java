package dev.gyre.operators.internal.function.text;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.collection.ArrayEditing;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Puts strings together, or picks one of several. */
public final class Joining {
    private static final DataType STRINGS = new ArrayType(DataType.STRING);

    private Joining() {}

    @Rule(
            name = "concat",
            aliases = "||",
            arguments = "value...",
            doc = "The strings, binary values or arrays one after another; null if any is. ")
    public static Expression concat(Invocation call) {
        if (call.arguments().stream().anyMatch(argument -> argument.type() instanceof ArrayType)) {
            if (!call.arguments().stream().allMatch(argument -> argument.type() instanceof ArrayType)) {
                throw call.differentTypes("DATA_DIFF_TYPES", call.arguments());
            }
            List<Expression> arrays = call.unify(call.arguments());
            return call.bind(ArrayEditing.class, "concat", arrays.get(0).type(), arrays);
        }
        DataType type = textOrBytes(call.arguments());
        return call.bind(Joining.class, "concatBytes", type, coerceFrom(call, 0, type));
    }

    public static Slice concatBytes(Value[] parts, SliceBuilder out) {
        for (Value part : parts) {
            out.append(part.getSlice());
        }
        return out.slice();
    }

    @Rule(
            name = "concat_ws",
            arguments = "separator, value...",
            doc =
                    "The strings, and the elements of arrays of strings, with the separator between them. Nulls are left out.")
    public static Expression concatWs(Invocation call) {
        call.requireCount(1, Integer.MAX_VALUE);
        List<Expression> operands = IntStream.range(0, call.size())
                .mapToObj(i -> call.coerce(i, i > 0 && call.type(i) instanceof ArrayType ? STRINGS : DataType.STRING))
                .toList();
        return call.bind(Joining.class, "join", DataType.STRING, operands);
    }

    public static Slice join(
            Slice separator, @OrNull Value[] parts, BinaryRow array, @Scratch Slice element, SliceBuilder out) {
        for (Value part : parts) {
            if (part.isNull()) {
                continue;
            }
            if (part.type() == DataType.STRING) {
                out.append(part.getSlice()).append(separator);
                continue;
            }
            array.wrapArray(part.getSlice());
            for (int i = 0; i < array.size(); i++) {
                if (!array.isNull(i)) {
                    out.append(array.getSlice(i, element)).append(separator);
                }
            }
        }
        return withoutLast(separator, out);
    }

    @Scalar(
            name = "array_join",
            doc = "The elements with the separator between them. Nulls are left out, unless they have a replacement.")
    public static Slice arrayJoin(
            @Sql("ARRAY<STRING>") BinaryRow array, Slice separator, @Scratch Slice element, SliceBuilder out) {
        for (int i = 0; i < array.size(); i++) {
            if (!array.isNull(i)) {
                out.append(array.getSlice(i, element)).append(separator);
            }
        }
        return withoutLast(separator, out);
    }

    @Scalar(name = "array_join")
    public static Slice arrayJoin(
            @Sql("ARRAY<STRING>") BinaryRow array,
            Slice separator,
            Slice forNull,
            @Scratch Slice element,
            SliceBuilder out) {
        for (int i = 0; i < array.size(); i++) {
            out.append(array.isNull(i) ? forNull : array.getSlice(i, element)).append(separator);
        }
        return withoutLast(separator, out);
    }

    private static Slice withoutLast(Slice separator, SliceBuilder out) {
        return out.truncate(Math.max(0, out.length() - separator.length())).slice();
    }

    @Rule(name = "elt", arguments = "index, value...", doc = "The string or binary value at an index, counting from 1.")
    public static Expression elt(Invocation call) {
        call.requireCount(2, Integer.MAX_VALUE);
        DataType type = textOrBytes(call.arguments().subList(1, call.size()));
        List<Expression> operands = new ArrayList<>(coerceFrom(call, 1, type));
        operands.add(0, call.coerce(0, DataType.INT));
        return call.bind(Joining.class, "pick", type, operands);
    }

    public static Value pick(int index, @OrNull Value[] choices) {
        if (index < 1 || index > choices.length) {
            throw DataException.about(
                    "INVALID_ARRAY_INDEX", "There is no value {}. They count from 1 to " + choices.length + ".", index);
        }
        return choices[index - 1];
    }

    private static DataType textOrBytes(List<Expression> values) {
        return !values.isEmpty() && values.stream().allMatch(value -> value.type() == DataType.BINARY)
                ? DataType.BINARY
                : DataType.STRING;
    }

    private static List<Expression> coerceFrom(Invocation call, int first, DataType type) {
        return IntStream.range(first, call.size())
                .mapToObj(i -> call.coerce(i, type))
                .toList();
    }
}
