package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Values in the order of their arrival, in a {@link Part}. An entry is known by its place in the cell.
 *
 * <pre>
 * entry | length: 4, or -1 for a null | bytes |
 * </pre>
 */
final class ValueList {
    private static final int NULL = -1;

    private ValueList() {}

    static boolean hasRoom(Cell cell, int at, @Nullable Slice value, int maxBytes) {
        return (long) Part.length(cell, at) + Integer.BYTES + (value == null ? 0 : value.length()) <= maxBytes;
    }

    static DataException tooLarge(String sql, int maxBytes) {
        return new DataException("ROW_TOO_LARGE", Limit.ROW_BYTES.exceeded("The size of " + sql, maxBytes));
    }

    static void add(Cell cell, int at, @Nullable Slice value) {
        int entry = Part.extend(cell, at, Integer.BYTES + (value == null ? 0 : value.length()));
        cell.putInt(entry, value == null ? NULL : value.length());
        if (value != null) {
            cell.put(entry + Integer.BYTES, value);
        }
    }

    static int next(Cell cell, int entry) {
        return entry + Integer.BYTES + Math.max(0, cell.getInt(entry));
    }

    static @Nullable Slice valueOrNull(Cell cell, int entry, Slice view) {
        return cell.getInt(entry) == NULL ? null : value(cell, entry, view);
    }

    static Slice value(Cell cell, int entry, Slice view) {
        return cell.view(entry + Integer.BYTES, cell.getInt(entry), view);
    }
}
