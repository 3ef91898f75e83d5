package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.List;
import java.util.stream.IntStream;

/** Takes one part of an array, a map or a struct. */
public final class Subscripts {
    private Subscripts() {}

    @Rule(
            name = "[]",
            transparent = true,
            arguments = "base, subscript",
            doc =
                    "An array's element, counted from 0; a map's value, or null; a struct's field, also of each struct in an array.")
    public static Expression subscript(Invocation call) {
        call.requireCount(2);
        Expression base = call.argument(0);
        if (base.type() instanceof StructType struct) {
            return new Field(base, fieldIndex(call, struct));
        }
        if (base.type() instanceof MapType map) {
            call.requireOrderable(map.keyType());
            return MethodCall.of(Signature.of(Subscripts.class, "lookUp"))
                    .asInfallible()
                    .call("[]", map.valueType(), List.of(base, call.coerce(1, map.keyType())));
        }
        if (base.type() == DataType.VOID) {
            return new Labeled(call.sql(), base);
        }
        if (!(base.type() instanceof ArrayType array)) {
            throw new GyreException(
                    "INVALID_EXTRACT_BASE_FIELD_TYPE",
                    "Cannot take %s from %s: it is %s, not a struct, an array or a map."
                            .formatted(
                                    call.argument(1).sql(),
                                    base.sql(),
                                    base.type().sql()));
        }
        if (array.elementType() instanceof StructType struct
                && call.argument(1) instanceof Literal literal
                && literal.value() instanceof String) {
            Variable element = new Variable("element", struct, true);
            Field field = new Field(element, fieldIndex(call, struct));
            return new Labeled(
                    base.sql() + "." + field.name(),
                    ArrayLambdas.transform("transform", base, new Lambda(List.of(element), field)));
        }
        if (!Types.isIntegral(call.type(1)) && call.type(1) != DataType.VOID) {
            throw call.wrongType(1, "an integer");
        }
        return call.bind(
                Subscripts.class, "element", array.elementType(), List.of(base, call.coerce(1, DataType.BIGINT)));
    }

    private static int fieldIndex(Invocation call, StructType struct) {
        if (!(call.argument(1) instanceof Literal literal && literal.value() instanceof String name)) {
            throw new GyreException(
                    "INVALID_EXTRACT_FIELD_TYPE",
                    "A field's name must be a literal string, and %s is not."
                            .formatted(call.argument(1).sql()));
        }
        int[] matches = IntStream.range(0, struct.size())
                .filter(i -> struct.field(i).name().equalsIgnoreCase(name))
                .toArray();
        if (matches.length == 0) {
            throw new GyreException(
                    "FIELD_NOT_FOUND",
                    "%s has no field named %s.%s"
                            .formatted(call.argument(0).sql(), name, Names.suggest(name, struct.fieldNames())));
        }
        if (matches.length > 1) {
            throw new GyreException(
                    "AMBIGUOUS_REFERENCE_TO_FIELDS",
                    "%s has %d fields named %s. Cast it to a struct with different names."
                            .formatted(call.argument(0).sql(), matches.length, name));
        }
        return matches[0];
    }

    public static Value element(@Sql("ARRAY<T>") BinaryRow array, long index, @Scratch Value result) {
        if (index < 0 || index >= array.size()) {
            throw DataException.about(
                    "INVALID_ARRAY_INDEX",
                    "There is no index {} in an array of {} elements. Use get to have null instead.",
                    index,
                    array.size());
        }
        return result.read(array, (int) index);
    }

    public static Value lookUp(
            Slice map,
            Value key,
            MapView view,
            @Scratch("$1") Value candidate,
            @Scratch("$1") Ordering ordering,
            @Scratch Value result) {
        BinaryRow keys = view.wrap(map).keys();
        for (int i = 0; i < keys.size(); i++) {
            if (ordering.equal(candidate.read(keys, i), key)) {
                return result.read(view.values(), i);
            }
        }
        return result.setNull();
    }
}
