package dev.gyre.engine.internal.planner;

import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.engine.internal.dataflow.StaticTable;
import dev.gyre.operators.internal.join.table.LookupTable;

/** A join's table, and the store that holds it. */
record LoadedTable(LookupTable table, StateStore store) implements StaticTable {
    @Override
    public void close() {
        store.close();
    }
}
