package dev.gyre.operators.internal.function.collection;

import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.core.MapBuilder;
import dev.gyre.operators.internal.function.core.MapView;
import dev.gyre.operators.internal.function.pattern.Regex;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes maps apart, and puts them together. A key that is null or occurs twice fails the row. */
public final class MapFunctions {
    private static final String MAP = "MAP<K,V>";
    private static final String ENTRIES = "ARRAY<STRUCT<key:K,value:V>>";
    private static final int KEYS = 0;
    private static final int VALUES = 1;

    private MapFunctions() {}

    @Scalar(name = "size", aliases = "cardinality", canFail = false)
    public static int size(@Sql(MAP) Slice map, MapView entries) {
        return entries.wrap(map).size();
    }

    @Scalar(name = "map_keys", canFail = false, doc = "The keys, in the order of their insertion.")
    @Sql("ARRAY<K>")
    public static Slice keys(@Sql(MAP) BinaryRow map, @Scratch Slice view) {
        return map.getSlice(KEYS, view);
    }

    @Scalar(name = "map_values", canFail = false, doc = "The values, in the order of their keys.")
    @Sql("ARRAY<V>")
    public static Slice values(@Sql(MAP) BinaryRow map, @Scratch Slice view) {
        return map.getSlice(VALUES, view);
    }

    @Scalar(name = "map_entries", doc = "A struct for each key and its value.")
    @Sql(ENTRIES)
    public static Slice entries(
            @Sql(MAP) Slice map,
            MapView entries,
            @Scratch("K") Value key,
            @Scratch("V") Value value,
            @Scratch("STRUCT<key:K,value:V>") RowWriter entry,
            ArrayWriter out) {
        int size = entries.wrap(map).size();
        for (int i = 0; i < size; i++) {
            key.read(entries.keys(), i).write(entry.reset(), KEYS);
            value.read(entries.values(), i).write(entry, VALUES);
            out.setSlice(i, entry.slice());
        }
        return out.slice();
    }

    @Scalar(
            name = "map_contains_key",
            mismatch = "MAP_FUNCTION_DIFF_TYPES",
            canFail = false,
            doc = "Whether the map has the key.")
    public static boolean containsKey(
            @Sql(MAP) Slice map,
            @Sql("K") Value key,
            MapView entries,
            @Scratch("K") Value candidate,
            @Scratch("K") Ordering ordering) {
        return ArrayLookups.position(entries.wrap(map).keys(), key, candidate, ordering) > 0;
    }

    @Scalar(name = "element_at", tryName = "try_element_at", mismatch = "MAP_FUNCTION_DIFF_TYPES", canFail = false)
    @Sql("V")
    public static Value valueFor(
            @Sql(MAP) Slice map,
            @Sql("K") Value key,
            MapView entries,
            @Scratch("K") Value candidate,
            @Scratch("K") Ordering ordering,
            @Scratch Value value) {
        entries.wrap(map);
        return ArrayLookups.get(
                entries.values(), (int) ArrayLookups.position(entries.keys(), key, candidate, ordering) - 1, value);
    }

    @Scalar(name = "map_from_arrays", doc = "The map of these keys and values, which must be equally many.")
    @Sql(MAP)
    public static Slice fromArrays(
            @Sql("ARRAY<K>") BinaryRow keys, @Sql("ARRAY<V>") BinaryRow values, @Scratch EntryCopier out) {
        if (keys.size() != values.size()) {
            throw DataException.about(
                    "MAP_KEY_VALUE_DIFF_SIZES", "{} keys cannot be paired with {} values.", keys.size(), values.size());
        }
        return out.reset().putAll(keys, values).slice();
    }

    @Scalar(
            name = "map_from_entries",
            doc = "The map of structs that each have a key and a value; null if one of the structs is.")
    @Sql(MAP)
    public static @Nullable Slice fromEntries(
            @Sql(ENTRIES) BinaryRow entries,
            @Scratch("STRUCT<key:K,value:V>") BinaryRow entry,
            @Scratch Slice view,
            @Scratch EntryCopier out) {
        for (int i = 0; i < entries.size(); i++) {
            if (entries.isNull(i)) {
                return null;
            }
        }
        out.reset();
        for (int i = 0; i < entries.size(); i++) {
            entry.wrap(entries.getSlice(i, view));
            out.putPair(entry);
        }
        return out.slice();
    }

    @Rule(name = "map_concat", arguments = "map...", doc = "The entries of all the maps, whose keys must differ.")
    public static Expression concat(Invocation call) {
        if (call.arguments().stream().anyMatch(each -> !(each.type() instanceof MapType))) {
            throw call.mismatch("MAP_CONCAT_DIFF_TYPES", "all arguments must be maps.");
        }
        List<Expression> maps = call.unify(call.arguments());
        DataType type = maps.isEmpty()
                ? new MapType(DataType.STRING, DataType.STRING)
                : maps.get(0).type();
        return call.bind(MapFunctions.class, "concatMaps", type, maps);
    }

    public static Slice concatMaps(Value[] maps, MapView entries, @Scratch EntryCopier out) {
        out.reset();
        for (Value map : maps) {
            entries.wrap(map.getSlice());
            out.putAll(entries.keys(), entries.values());
        }
        return out.slice();
    }

    @Scalar(
            name = "str_to_map",
            doc =
                    "The map of a text that two regular expressions part into entries, by default at commas, and into keys and "
                            + "values, by default at colons.")
    @Sql("MAP<STRING,STRING>")
    public static Slice fromText(
            Slice text,
            Slice entrySeparator,
            Slice keySeparator,
            Splitter entries,
            Splitter halves,
            @Scratch EntryCopier out) {
        BinaryRow texts = entries.split(text, entrySeparator, -1);
        out.reset();
        for (int i = 0; i < texts.size(); i++) {
            BinaryRow pair = halves.split(texts.getSlice(i, entries.view), keySeparator, 2);
            out.putPair(pair);
        }
        return out.slice();
    }

    @Rule(name = "str_to_map", arguments = "text[, entrySeparator]")
    public static @Nullable Expression fromText(Invocation call) {
        return call.withDefaults(1, Literal.of(","), Literal.of(":"));
    }

    /** Splits text for {@code str_to_map}. */
    public record Splitter(
            Regex engine,
            SliceBuilder part,
            ArrayWriter parts,
            BinaryRow array,
            @Scratch Slice view) {
        /** With a limit, nulls make up for missing parts. */
        BinaryRow split(Slice text, Slice separator, int limit) {
            engine.split(text, separator, limit, part, parts.reset());
            while (parts.size() < limit) {
                parts.setNull(parts.size());
            }
            return array.wrapArray(parts.slice());
        }
    }

    /** Builds a function's map from keys and values that lie in rows or arrays. */
    public static final class EntryCopier {
        private final MapBuilder map;
        private final Value key;
        private final Value value;

        public EntryCopier(MapType type, MapBuilder map) {
            this.map = map;
            key = new Value(type.keyType());
            value = new Value(type.valueType());
        }

        EntryCopier reset() {
            map.reset();
            return this;
        }

        void putPair(BinaryRow pair) {
            map.put(key.read(pair, KEYS), value.read(pair, VALUES));
        }

        EntryCopier putAll(BinaryRow keys, BinaryRow values) {
            for (int i = 0; i < keys.size(); i++) {
                map.put(key.read(keys, i), value.read(values, i));
            }
            return this;
        }

        Slice slice() {
            return map.slice();
        }
    }
}
