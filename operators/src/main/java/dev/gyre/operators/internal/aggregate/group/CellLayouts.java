package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The ways in which the versions of a query have laid out their cells, numbered from 0. Each cell keeps its number, and
 * is translated when it is next read, so a changed query starts without a pause.
 *
 * <pre>
 * key    | number of the layout: 8 |
 * value  for each call | offset of its words: 4 | length of its name: 4 | name, in UTF-8 |
 * </pre>
 */
final class CellLayouts {
    private static final int ABSENT = -1;

    private final Accumulators accumulators;

    /** For each layout, where each of today's calls lies in it. */
    private final int[][] offsets;

    CellLayouts(StateTable table, Accumulators accumulators, List<String> names) {
        this.accumulators = accumulators;
        List<Place> today = IntStream.range(0, names.size())
                .mapToObj(call -> new Place(names.get(call), accumulators.offset(call)))
                .toList();
        StateCursor cursor = table.cursor();
        List<List<Place>> layouts = new ArrayList<>();
        while (cursor.find(layouts.size())) {
            layouts.add(decode(cursor.value()));
        }
        if (layouts.isEmpty() || !layouts.get(layouts.size() - 1).equals(today)) {
            cursor.findOrCreate(layouts.size(), 0);
            encode(today, cursor);
            layouts.add(today);
        }
        offsets = new int[layouts.size()][names.size()];
        for (int call = 0; call < names.size(); call++) {
            // A call that was removed and added again has missed rows, so what older cells hold of it is void.
            boolean unbroken = true;
            for (int layout = layouts.size() - 1; layout >= 0; layout--) {
                offsets[layout][call] = unbroken ? find(layouts.get(layout), names.get(call)) : ABSENT;
                unbroken = offsets[layout][call] != ABSENT;
            }
        }
    }

    int current() {
        return offsets.length - 1;
    }

    /** Fills a cell from one of an earlier layout. */
    Cell translate(Cell old, int layout, Cell cell) {
        cell.clear(accumulators.fixedBytes());
        for (int call = 0; call < accumulators.size(); call++) {
            if (offsets[layout][call] != ABSENT) {
                accumulators.adopt(call, cell, old, offsets[layout][call]);
            }
        }
        return cell;
    }

    private static int find(List<Place> layout, String name) {
        return layout.stream()
                .filter(place -> place.name().equals(name))
                .mapToInt(Place::offset)
                .findFirst()
                .orElse(ABSENT);
    }

    private static void encode(List<Place> layout, StateCursor cursor) {
        for (Place place : layout) {
            int at = cursor.value().capacity();
            byte[] name = place.name().getBytes(StandardCharsets.UTF_8);
            UnsafeBuffer value = cursor.resize(at + 2 * Integer.BYTES + name.length);
            value.putInt(at, place.offset());
            value.putInt(at + Integer.BYTES, name.length);
            value.putBytes(at + 2 * Integer.BYTES, name);
        }
    }

    private static List<Place> decode(UnsafeBuffer value) {
        List<Place> layout = new ArrayList<>();
        for (int at = 0; at < value.capacity(); at += 2 * Integer.BYTES + value.getInt(at + Integer.BYTES)) {
            layout.add(new Place(value.getStringUtf8(at + Integer.BYTES, ByteOrder.LITTLE_ENDIAN), value.getInt(at)));
        }
        return layout;
    }

    public record Place(String name, int offset) {}
}
