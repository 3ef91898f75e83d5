package dev.gyre.operators.internal.function.core;

import dev.gyre.api.MapType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;

/** Builds one map after another, and refuses keys that are null or repeat. For one thread. */
public final class MapBuilder {
    private final ValueIndex seen;
    private final ArrayWriter keys;
    private final ArrayWriter values;
    private final RowWriter map;

    public MapBuilder(MapType type, Settings settings) {
        seen = new ValueIndex(type.keyType(), settings);
        keys = new ArrayWriter(settings.maxRowBytes());
        values = new ArrayWriter(settings.maxRowBytes());
        map = new RowWriter(2, settings.maxRowBytes());
    }

    public MapBuilder reset() {
        seen.clear();
        keys.reset();
        values.reset();
        return this;
    }

    public void put(Value key, Value value) {
        if (key.isNull()) {
            throw new DataException(
                    "NULL_MAP_KEY",
                    "A map's key cannot be null. Leave such entries out, or give them a key with coalesce.");
        }
        if (!seen.add(key)) {
            throw DataException.about(
                    "DUPLICATED_MAP_KEY", "The key {} occurs twice in a map. Remove one of its entries.", key);
        }
        key.appendTo(keys);
        value.appendTo(values);
    }

    /** The map, valid until this method is next called. */
    public Slice slice() {
        map.reset().setSlice(0, keys.slice());
        map.setSlice(1, values.slice());
        return map.slice();
    }
}
