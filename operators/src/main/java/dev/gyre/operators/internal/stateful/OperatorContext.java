package dev.gyre.operators.internal.stateful;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import java.util.HashSet;
import java.util.Set;

/** What an operator is built from. Each operator has a context of its own. */
public final class OperatorContext {
    private final StateStore state;
    private final String statePrefix;
    private final ExpressionCompiler compiler;
    private final RowContext rows;
    private final Settings settings;
    private final OperatorCounters counters;
    private final ReleaseOrder releaseOrder = new ReleaseOrder();
    private final Set<String> tableNames = new HashSet<>();

    /**
     * Takes a prefix for the names of the operator's tables, which is the same after a change of the query that the
     * operator's state can follow.
     */
    public OperatorContext(
            StateStore state,
            String statePrefix,
            ExpressionCompiler compiler,
            RowContext rows,
            Settings settings,
            OperatorCounters counters) {
        this.state = state;
        this.statePrefix = statePrefix;
        this.compiler = compiler;
        this.rows = rows;
        this.settings = settings;
        this.counters = counters;
    }

    public StateStore state() {
        return state;
    }

    /** Whether the operator is one of several copies. It must then create a row's state during that row. */
    public boolean isSplit() {
        return state.isPartition();
    }

    public String statePrefix() {
        return statePrefix;
    }

    /** The query's one compiler. */
    public ExpressionCompiler compiler() {
        return compiler;
    }

    public RowContext rows() {
        return rows;
    }

    public Settings settings() {
        return settings;
    }

    public OperatorCounters counters() {
        return counters;
    }

    public ReleaseOrder releaseOrder() {
        return releaseOrder;
    }

    /** The name in the store of one of this operator's tables. One whose name is not asked for at the start is dropped. */
    public String tableName(String part) {
        String name = statePrefix + part;
        tableNames.add(name);
        return name;
    }

    /** Whether the operator has asked for a table of this name. */
    public boolean uses(String tableName) {
        return tableNames.contains(tableName);
    }

    /** A guard for rows of this schema. */
    public RowGuard guard(StructType schema) {
        return new RowGuard(schema, rows, counters);
    }
}
