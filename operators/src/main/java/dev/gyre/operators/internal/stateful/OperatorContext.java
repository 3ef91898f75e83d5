package dev.gyre.operators.internal.stateful;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;

/**
 * What an operator is built from. Each operator has a context of its own.
 *
 * @param statePrefix begins the name of each of the operator's tables, and is the same after a change of the query
 *     that the operator's state can follow
 */
public record OperatorContext(
        StateStore state, String statePrefix, RowContext rows, Settings settings, OperatorCounters counters) {
    /** The name in the store of one of this operator's tables. A table that is not opened at the start is dropped. */
    public String tableName(String part) {
        return statePrefix + part;
    }

    /** A guard for rows of this schema. */
    public RowGuard guard(StructType schema) {
        return new RowGuard(schema, rows, counters);
    }
}
