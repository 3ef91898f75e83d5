package dev.gyre.operators.internal.stateful;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.Layouts;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Template;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an operator is built from. Each operator has a context of its own. */
public final class OperatorContext {
    private final StateStore state;
    private final String statePrefix;
    private final ExpressionCompiler compiler;
    private final RowContext rows;
    private final Settings settings;
    private final OperatorCounters counters;
    private final ReleaseOrder releaseOrder = new ReleaseOrder();
    private Set<String> tableNames = new HashSet<>();
    private Set<String> partsToFill = Set.of();
    private String place = "";
    private int copies;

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

    /** Tells the operator from the others of its query, for the sake of its {@link Copies}. */
    public OperatorContext at(String placeInQuery) {
        place = placeInQuery;
        return this;
    }

    /** An operator whose classes serve this place alone. */
    public <T> T own(Class<T> role, Class<? extends T> operator, @Nullable Object... arguments) {
        return compiler.classes().copies().create(role, operator, place, arguments);
    }

    /** An instance of a copy of the template that nothing else uses. */
    public <T> T own(Template<T> template, @Nullable Object... arguments) {
        return compiler.classes().copies().create(template, place + "." + copies++, arguments);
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

    /** A small table that says how the operator's other tables are laid out, and that changes only when the operator is built. */
    public StateTable layoutTable(String part) {
        return state.table(tableName(part + Layouts.SUFFIX)).shared();
    }

    /** The context of one of several operators that stand for this one.  Only one of them may report late rows. */
    public OperatorContext inner(String part, boolean reports) {
        OperatorContext inner = new OperatorContext(
                state, statePrefix + part, compiler, rows, settings, reports ? counters : new OperatorCounters());
        inner.tableNames = tableNames;
        return inner.at(place + part);
    }

    /** The {@linkplain StateDescription#parts parts} that are new beside older ones, if they are about to be filled from history. */
    public Set<String> partsToFill() {
        return partsToFill;
    }

    public OperatorContext filling(Set<String> parts) {
        partsToFill = parts;
        return this;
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
