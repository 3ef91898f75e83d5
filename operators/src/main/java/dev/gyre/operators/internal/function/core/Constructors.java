package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes arrays, maps and structs from their parts. */
public final class Constructors {
    private Constructors() {}

    @Rule(name = "array", arguments = "elements...", doc = "An array of the elements, as their common type.")
    public static Expression array(Invocation call) {
        List<Expression> elements = call.unify(call.arguments());
        return total(call.bind(Constructors.class, "toArray", new ArrayType(typeOf(elements)), elements));
    }

    public static Slice toArray(@OrNull Value[] elements, ArrayWriter out) {
        for (Value element : elements) {
            element.appendTo(out);
        }
        return out.slice();
    }

    @Rule(
            name = "map",
            arguments = "key, value, ...",
            doc = "A map of the keys and values. A key may not be null or repeat.")
    public static Expression map(Invocation call) {
        if (call.size() % 2 != 0) {
            throw call.wrongCount("an even number of");
        }
        List<Expression> keys = call.unify(everyOther(call, 0), "CREATE_MAP_KEY_DIFF_TYPES");
        List<Expression> values = call.unify(everyOther(call, 1), "CREATE_MAP_VALUE_DIFF_TYPES");
        List<Expression> entries = IntStream.range(0, call.size())
                .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
                .toList();
        return total(call.bind(Constructors.class, "toMap", mapType(call, typeOf(keys), typeOf(values)), entries));
    }

    static MapType mapType(Invocation call, DataType keyType, DataType valueType) {
        if (!Types.isOrderable(keyType)) {
            throw call.mismatch("INVALID_MAP_KEY_TYPE", "a map's key cannot be or hold a map.");
        }
        return new MapType(keyType, valueType);
    }

    public static Slice toMap(@OrNull Value[] entries, MapBuilder out) {
        out.reset();
        for (int i = 0; i < entries.length; i += 2) {
            out.put(entries[i], entries[i + 1]);
        }
        return out.slice();
    }

    @Rule(
            name = "struct",
            transparent = true,
            arguments = "fields...",
            doc = "A struct whose fields are named after their columns or aliases, or else `col1`, `col2` and so on.")
    public static Expression struct(Invocation call) {
        List<String> names = IntStream.range(0, call.size())
                .mapToObj(i -> call.argument(i) instanceof ColumnRef column
                        ? column.name()
                        : call.argument(i) instanceof Field field ? field.name() : "col" + (i + 1))
                .toList();
        return Struct.of(names, call.arguments());
    }

    @Rule(
            name = "named_struct",
            arguments = "name, value, ...",
            doc = "A struct with these fields. The names are constant strings.")
    public static Expression namedStruct(Invocation call) {
        if (call.size() % 2 != 0) {
            throw call.wrongCount("an even number of");
        }
        List<String> names = new ArrayList<>();
        for (int i = 0; i < call.size(); i += 2) {
            if (call.type(i) != DataType.STRING || !Expressions.isConstant(call.argument(i))) {
                throw call.mismatch(
                        "CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
                        "the name %s must be a constant string."
                                .formatted(call.argument(i).sql()));
            }
            if (!(call.constant(i).value() instanceof String name)) {
                throw call.mismatch("UNEXPECTED_NULL", "a field's name cannot be null.");
            }
            names.add(name);
        }
        return Struct.of(names, everyOther(call, 1));
    }

    private static List<Expression> everyOther(Invocation call, int first) {
        return IntStream.range(0, call.size() / 2)
                .mapToObj(i -> call.argument(2 * i + first))
                .toList();
    }

    private static DataType typeOf(List<Expression> unified) {
        return unified.isEmpty() ? DataType.VOID : unified.get(0).type();
    }

    /** A collection of nulls is not null itself. */
    private static Call total(Call call) {
        return new Call(call.name(), call.arguments(), call.type(), false, call.implementation());
    }
}
