package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Closure;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.List;

/** The higher-order functions of maps. */
public final class MapLambdas {
    private MapLambdas() {}

    @Rule(
            name = "map_filter",
            lambdas = true,
            arguments = "map, (key, value) -> condition",
            doc = "The entries for which the condition is true.")
    public static Expression filter(Invocation call) {
        Lambda condition = HigherOrder.condition(call, ofEntry(call));
        return call.bind(MapLambdas.class, "filterEntries", call.type(0), List.of(call.argument(0), condition));
    }

    public static Slice filterEntries(Slice map, Closure condition, MapView view, MapBuilder out) {
        view.wrap(map);
        out.reset();
        for (int i = 0; i < view.size(); i++) {
            if (HigherOrder.isTrue(apply(condition, view, i))) {
                out.put(condition.parameter(0), condition.parameter(1));
            }
        }
        return out.slice();
    }

    @Rule(
            name = "transform_keys",
            lambdas = true,
            arguments = "map, (key, value) -> key",
            doc = "The map with each key replaced by the lambda's result.")
    public static Expression transformKeys(Invocation call) {
        Lambda lambda = ofEntry(call);
        MapType type = Constructors.mapType(
                call, lambda.type(), HigherOrder.mapType(call, 0).valueType());
        return call.bind(MapLambdas.class, "replaceKeys", type, List.of(call.argument(0), lambda));
    }

    public static Slice replaceKeys(Slice map, Closure lambda, MapView view, MapBuilder out) {
        view.wrap(map);
        out.reset();
        for (int i = 0; i < view.size(); i++) {
            out.put(apply(lambda, view, i), lambda.parameter(1));
        }
        return out.slice();
    }

    @Rule(
            name = "transform_values",
            lambdas = true,
            arguments = "map, (key, value) -> value",
            doc = "The map with each value replaced by the lambda's result.")
    public static Expression transformValues(Invocation call) {
        Lambda lambda = ofEntry(call);
        MapType type = new MapType(HigherOrder.mapType(call, 0).keyType(), lambda.type());
        return call.bind(MapLambdas.class, "replaceValues", type, List.of(call.argument(0), lambda));
    }

    public static Slice replaceValues(Slice map, Closure lambda, MapView view, MapBuilder out) {
        view.wrap(map);
        out.reset();
        for (int i = 0; i < view.size(); i++) {
            out.put(lambda.parameter(0), apply(lambda, view, i));
        }
        return out.slice();
    }

    @Rule(
            name = "map_zip_with",
            lambdas = true,
            arguments = "a, b, (key, x, y) -> value",
            doc = "For each key of either map, the lambda's result for its two values, null where one is missing.")
    public static Expression zipWith(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 2, 1, 1);
        MapType first = HigherOrder.mapType(call, 0);
        MapType second = HigherOrder.mapType(call, 1);
        DataType keyType = Coercion.commonType(first.keyType(), second.keyType());
        if (keyType == null
                || !Types.alwaysConverts(first.keyType(), keyType)
                || !Types.alwaysConverts(second.keyType(), keyType)) {
            throw call.differentTypes("MAP_ZIP_WITH_DIFF_TYPES", call.arguments());
        }
        Lambda lambda = call.lambda(0, keyType, first.valueType(), second.valueType());
        return call.bind(
                MapLambdas.class,
                "zipEntries",
                new MapType(keyType, lambda.type()),
                List.of(
                        Coercion.implicitCast(call.argument(0), new MapType(keyType, first.valueType())),
                        Coercion.implicitCast(call.argument(1), new MapType(keyType, second.valueType())),
                        lambda));
    }

    public static Slice zipEntries(
            @Sql("MAP<K,A>") Slice firstMap,
            Slice secondMap,
            Closure lambda,
            MapView first,
            MapView second,
            @Scratch("K") ValueIndex firstKeys,
            @Scratch("K") ValueIndex secondKeys,
            MapBuilder out) {
        Value key = lambda.parameter(0);
        index(first.wrap(firstMap), key, firstKeys);
        index(second.wrap(secondMap), key, secondKeys);
        out.reset();
        for (int i = 0; i < first.size(); i++) {
            lambda.parameter(1).read(first.values(), i);
            ArrayLambdas.readOrNull(
                    lambda.parameter(2), second.values(), secondKeys.indexOf(key.read(first.keys(), i)));
            out.put(key, lambda.call());
        }
        lambda.parameter(1).setNull();
        for (int i = 0; i < second.size(); i++) {
            if (firstKeys.indexOf(key.read(second.keys(), i)) == ValueIndex.ABSENT) {
                lambda.parameter(2).read(second.values(), i);
                out.put(key, lambda.call());
            }
        }
        return out.slice();
    }

    private static void index(MapView map, Value key, ValueIndex keys) {
        keys.clear();
        for (int i = 0; i < map.size(); i++) {
            keys.add(key.read(map.keys(), i));
        }
    }

    private static Lambda ofEntry(Invocation written) {
        Invocation call = HigherOrder.shaped(written, 1, 1, 1);
        MapType map = HigherOrder.mapType(call, 0);
        return call.lambda(0, map.keyType(), map.valueType());
    }

    private static Value apply(Closure lambda, MapView map, int index) {
        lambda.parameter(0).read(map.keys(), index);
        lambda.parameter(1).read(map.values(), index);
        return lambda.call();
    }
}
