package dev.gyre.operators.internal.function.core;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;

/** A reusable view of the entries of a map. */
public final class MapView {
    private final BinaryRow halves = new BinaryRow(2);
    private final Slice half = new Slice();
    private final BinaryRow keys = new BinaryRow(0);
    private final BinaryRow values = new BinaryRow(0);

    public MapView wrap(Slice map) {
        keys.wrapArray(halves.wrap(map).getSlice(0, half));
        values.wrapArray(halves.getSlice(1, half));
        return this;
    }

    public int size() {
        return keys.size();
    }

    public BinaryRow keys() {
        return keys;
    }

    public BinaryRow values() {
        return values;
    }
}
