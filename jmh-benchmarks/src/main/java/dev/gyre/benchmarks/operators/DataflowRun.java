package dev.gyre.benchmarks.operators;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.dataflow.Output;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.optimizer.Optimizer;
import dev.gyre.engine.internal.plan.Deduplicate;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.planner.Planner;
import dev.gyre.engine.internal.session.Commands;
import dev.gyre.engine.internal.session.Configuration;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.row.RowWriter;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Drives a planned query without the runtime. Rows come one for each millisecond of event time, to each of its streams
 * in turn, with cards drawn from 100,000.
 */
public final class DataflowRun implements AutoCloseable {
    private static final int CARDS = 100_000;
    private static final StructType PAYMENTS =
            StructType.fromDDL("id BIGINT, card BIGINT, amount DOUBLE, ts TIMESTAMP");
    private static final String PROFILES = "(SELECT id AS card, id * 0.5D AS usual FROM range(" + CARDS + ")) p";
    private static final String TIMED =
            "a WATERMARK ts DELAY OF INTERVAL 1 SECOND l %s JOIN b WATERMARK ts DELAY OF INTERVAL 1 SECOND r";

    /** A query for each operator. */
    public enum Query {
        WATERMARK("SELECT * FROM a WATERMARK ts DELAY OF INTERVAL 1 SECOND"),
        UNION("SELECT * FROM a UNION ALL SELECT * FROM b"),
        LIMIT("SELECT * FROM a LIMIT 2000000000"),
        /** Three elements for each row. */
        EXPLODE("SELECT id, explode(array(id, card, 0L)) FROM a"),
        LOOKUP_BY_NUMBER("SELECT id, amount > usual FROM a LEFT JOIN " + PROFILES + " USING (card)"),
        LOOKUP_BY_STRING("SELECT id, usual FROM a JOIN " + PROFILES + " ON string(a.card) = string(p.card)"),
        LOOKUP_BY_RANGE("SELECT id, usual FROM a JOIN " + PROFILES + " ON a.card >= p.card AND a.card < p.card + 1"),
        /** Every other row changes the table. */
        LOOKUP_IN_STREAM("SELECT a.id, b.amount FROM a LEFT JOIN b LATEST BY (card) USING (card)"),
        /** A minute of rows waits on each side. */
        INNER_JOIN("SELECT l.id, r.id FROM " + TIMED.formatted("INNER")
                + " ON l.card = r.card AND r.ts BETWEEN l.ts AND l.ts + INTERVAL 1 MINUTE"),
        FULL_JOIN("SELECT l.id, r.id FROM " + TIMED.formatted("FULL")
                + " ON l.card = r.card AND r.ts BETWEEN l.ts AND l.ts + INTERVAL 1 MINUTE"),
        /** All rows have one key, and each has two partners. */
        HOT_KEY_JOIN(
                "SELECT l.id, r.id FROM " + TIMED.formatted("INNER")
                        + " ON l.id div 4000000000 = r.id div 4000000000 AND r.ts BETWEEN l.ts AND l.ts + INTERVAL 4 MILLISECONDS"),
        /** No key comes twice, and none is forgotten. */
        DEDUPLICATE("SELECT id, ts FROM a"),
        DEDUPLICATE_WITHIN_WATERMARK("SELECT card, ts FROM a WATERMARK ts DELAY OF INTERVAL 30 SECONDS");

        private final String sql;

        Query(String sql) {
            this.sql = sql;
        }

        private Plan deduplicated(Plan plan) {
            return this == DEDUPLICATE || this == DEDUPLICATE_WITHIN_WATERMARK
                    ? new Deduplicate(plan, List.of(0), this != DEDUPLICATE)
                    : plan;
        }
    }

    private record Payments(StructType schema, boolean streaming, String identity) implements Relation {}

    private final StateStore store = new StateStore();
    private final Dataflow dataflow;
    private final int streams;
    private final RowWriter writer = new RowWriter(PAYMENTS.size(), Settings.DEFAULT.maxRowBytes());
    private final SplittableRandom random = new SplittableRandom(1);
    private long sent;
    private long emitted;

    DataflowRun(Query query, boolean continuous) {
        long off = DataflowOptions.OFF;
        PhysicalPlan plan = Planner.plan(
                List.of(new Output(
                        Optimizer.optimize(query.deduplicated(analyze(query.sql)), Settings.DEFAULT),
                        OutputMode.APPEND)),
                new DataflowOptions(Settings.DEFAULT, continuous, false, off, off, stream -> off),
                1,
                new Copies());
        dataflow = plan.instantiate(store, new RowContext(0, RejectedRows.FAIL), List.of(row -> emitted++));
        streams = plan.streams().size();
        for (int side = 0; side < plan.staticSides().size(); side++) {
            dataflow.swap(side, plan.staticSides().get(side).load(RelationReader.CURRENT));
        }
    }

    static Plan analyze(String sql) {
        try (Session session = new Session(Configuration.DEFAULT)) {
            session.catalog().register("a", new Payments(PAYMENTS, true, "a"));
            session.catalog().register("b", new Payments(PAYMENTS, true, "b"));

            return new Commands(session).run(sql).visible().plan();
        }
    }

    Dataflow dataflow() {
        return dataflow;
    }

    /** Sends the next row, and gives the number emitted so far. */
    long sendRow() {
        writer.reset().setLong(0, ++sent);
        writer.setLong(1, random.nextInt(CARDS));
        writer.setDouble(2, (double) (sent & 1023));
        writer.setLong(3, sent * 1000);
        dataflow.input((int) sent & (streams - 1)).onRow(writer.row());
        return emitted;
    }

    @Override
    public void close() {
        dataflow.close();
        store.close();
    }
}
