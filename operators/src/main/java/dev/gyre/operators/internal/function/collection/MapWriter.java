package dev.gyre.operators.internal.function.collection;

import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;

/** Builds one map after another: {@link #reset}, put the entries, take the slice. Owned by one thread. */
public final class MapWriter {
    private final ValueSet seen;
    private final ArrayWriter keys;
    private final ArrayWriter values;
    private final RowWriter map;
    private final Value key;
    private final Value value;

    /** For maps of the type given, which for a {@link Scratch} parameter is the function's result. */
    public MapWriter(DataType type, Settings settings) {
        key = new Value(((MapType) type).keyType());
        value = new Value(((MapType) type).valueType());
        seen = new ValueSet(key.type(), settings);
        keys = new ArrayWriter(settings.maxRowBytes());
        values = new ArrayWriter(settings.maxRowBytes());
        map = new RowWriter(2, settings.maxRowBytes());
    }

    public MapWriter reset() {
        seen.clear();
        keys.reset();
        values.reset();
        return this;
    }

    /** Copies an entry, whose key must be new and not null. */
    public void put(Value newKey, Value newValue) {
        if (newKey.isNull()) {
            throw new DataException("NULL_MAP_KEY", "A map's key cannot be null.");
        }
        if (!seen.add(newKey)) {
            throw DataException.about(
                    "DUPLICATED_MAP_KEY", "The key {} occurs twice. A map's keys must differ.", newKey);
        }
        newKey.appendTo(keys);
        newValue.appendTo(values);
    }

    /** The same for two fields, or elements of arrays. */
    public void put(BinaryRow keySource, int keyIndex, BinaryRow valueSource, int valueIndex) {
        put(key.read(keySource, keyIndex), value.read(valueSource, valueIndex));
    }

    /** The map, valid until this writer next changes. */
    public Slice slice() {
        map.reset().setSlice(0, keys.slice());
        map.setSlice(1, values.slice());
        return map.slice();
    }
}
