package dev.gyre;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.analysis.Analyzer;
import dev.gyre.engine.internal.analysis.Table;
import dev.gyre.engine.internal.optimizer.Optimizer;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.session.Batch;
import dev.gyre.engine.internal.session.Catalog;
import dev.gyre.engine.internal.session.Reshaping;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.function.time.Durations;
import java.util.List;
import java.util.function.Function;

/** A query, whether of a stream or of static data. It never changes: each method gives a new one. */
public final class DataFrame {
    private final Session session;
    private final Table table;
    private final Plan plan;

    DataFrame(Session session, Plan plan) {
        this(session, Table.of(plan));
    }

    private DataFrame(Session session, Table table) {
        this.session = session;
        this.table = table.successor();
        this.plan = table.visible().plan();
    }

    static DataFrame of(Session session, Function<Analyzer, Table> step) {
        Analyzer analyzer = new Analyzer(session);
        return new DataFrame(session, analyzer.checked(step.apply(analyzer)));
    }

    public DataFrame withWatermark(String eventTime, String delay) {
        return of(
                session,
                analyzer -> analyzer.watermark(table, Term.Name.parse(eventTime), Durations.parseDelayMicros(delay)));
    }

    public DataFrame dropDuplicates(String... columns) {
        return new DataFrame(session, Reshaping.deduplicate(table, List.of(columns), false));
    }

    public DataFrame dropDuplicatesWithinWatermark(String... columns) {
        return new DataFrame(session, Reshaping.deduplicate(table, List.of(columns), true));
    }

    /** Starts saying how to run this query of a stream. */
    public DataStreamWriter writeStream() {
        return new DataStreamWriter(this);
    }

    /** Starts saying where to write this query of static data. */
    public DataFrameWriter write() {
        return new DataFrameWriter(this);
    }

    public List<Row> collectAsList() {
        return new Batch(plan, session.settings()).collect(Row::copy);
    }

    /** The plan as it was written, for optimizing together with the other outputs of a query. */
    Plan analyzedPlan() {
        return plan;
    }

    public StructType schema() {
        return plan.schema();
    }

    public boolean isStreaming() {
        return plan.streaming();
    }

    /** Makes this query known to SQL by a name. */
    public void createOrReplaceTempView(String name) {
        session.catalog().replace(name, Catalog.Entry.of(plan));
    }

    Session session() {
        return session;
    }

    /** The optimized plan. */
    Plan plan() {
        return Optimizer.optimize(plan, session.settings());
    }
}
