package dev.gyre.engine.internal.dataflow;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Holds the current version of each static side, and closes the one that it replaces. */
public final class StaticSlots implements AutoCloseable {
    private final List<Consumer<StaticTable>> joins;
    private final @Nullable StaticTable[] tables;

    /** Takes, for each static side, what hands a new version to its join. */
    public StaticSlots(List<Consumer<StaticTable>> joins) {
        this.joins = List.copyOf(joins);
        this.tables = new StaticTable[joins.size()];
    }

    void swap(int staticSide, StaticTable table) {
        joins.get(staticSide).accept(table);
        CloseHelper.close(tables[staticSide]);
        tables[staticSide] = table;
    }

    @Override
    public void close() {
        CloseHelper.closeAll(tables);
        Arrays.fill(tables, null);
    }
}
