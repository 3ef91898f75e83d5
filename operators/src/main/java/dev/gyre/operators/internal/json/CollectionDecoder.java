package dev.gyre.operators.internal.json;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Reads arrays, and objects as maps. As in Spark, one element that does not fit makes the whole of it null. */
final class CollectionDecoder {
    private static final int FREE = -1;

    private final JsonCursor json;
    private final boolean map;
    private final ValueDecoder element;
    private final Layout layout;
    private final ArrayWriter keys;
    private final ArrayWriter elements;
    private final RowWriter halves;
    private final Ordering keyOrder = new Ordering(DataType.STRING);
    private final BinaryRow allKeys = new BinaryRow(0);
    private final BinaryRow allElements = new BinaryRow(0);

    /** A hash table of the keys' last positions. */
    private int[] positions = new int[0];

    CollectionDecoder(String path, DataType type, Decoding decoding) {
        List<DataType> parts = Types.parts(type);
        DataType elementType = parts.get(parts.size() - 1);
        json = decoding.json;
        map = type instanceof MapType;
        if (map && parts.get(0) != DataType.STRING) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE",
                    "JSON cannot be read as %s, since its names are strings. Use STRING keys.".formatted(type.sql()));
        }
        element = new ValueDecoder(path + "[]", elementType, decoding);
        layout = Layout.of(elementType);
        keys = new ArrayWriter(decoding.maxBytes);
        elements = new ArrayWriter(decoding.maxBytes);
        halves = new RowWriter(2, decoding.maxBytes);
    }

    /** Reads an array or object that was just opened. */
    @Nullable
    Slice read() {
        elements.reset();
        return map ? readMap() : readArray();
    }

    /** Reads one value as an array of it. */
    @Nullable
    Slice readSingle(JsonToken token) {
        return element.read(token, elements.reset(), 0) ? elements.slice() : null;
    }

    private @Nullable Slice readArray() {
        boolean fits = true;
        for (boolean more = json.firstElement(); more; more = json.nextElement()) {
            fits &= element.read(json.value(), elements, elements.size());
        }
        return fits ? elements.slice() : null;
    }

    private @Nullable Slice readMap() {
        keys.reset();
        boolean fits = true;
        for (boolean more = json.firstField(); more; more = json.nextField()) {
            keys.setSlice(keys.size(), json.text());
            fits &= element.read(json.value(), elements, elements.size());
        }
        if (!fits) {
            return null;
        }
        dropRepeatedKeys();
        halves.reset().setSlice(0, keys.slice());
        halves.setSlice(1, elements.slice());
        return halves.slice();
    }

    /** Of a name that comes twice, the last counts. */
    private void dropRepeatedKeys() {
        allKeys.wrapArray(keys.slice());
        int capacity = BitUtil.findNextPositivePowerOfTwo(2 * allKeys.size() + 1);
        if (positions.length < capacity) {
            positions = new int[capacity];
        }
        Arrays.fill(positions, 0, capacity, FREE);
        boolean repeated = false;
        for (int i = 0; i < allKeys.size(); i++) {
            int slot = slotOf(i, capacity);
            repeated |= positions[slot] != FREE;
            positions[slot] = i;
        }
        if (repeated) {
            allElements.wrapArray(elements.slice());
            keys.reset();
            elements.reset();
            for (int i = 0; i < allKeys.size(); i++) {
                if (positions[slotOf(i, capacity)] == i) {
                    keys.copy(keys.size(), allKeys, i, Layout.SLICE);
                    elements.copy(elements.size(), allElements, i, layout);
                }
            }
        }
    }

    private int slotOf(int key, int capacity) {
        int slot = (int) keyOrder.hash(allKeys, key) & (capacity - 1);
        while (positions[slot] != FREE && keyOrder.compare(allKeys, positions[slot], allKeys, key) != 0) {
            slot = (slot + 1) & (capacity - 1);
        }
        return slot;
    }
}
