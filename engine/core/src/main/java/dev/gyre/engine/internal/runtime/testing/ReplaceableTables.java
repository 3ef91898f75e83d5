package dev.gyre.engine.internal.runtime.testing;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.engine.internal.optimizer.ClockConditions;
import dev.gyre.engine.internal.optimizer.Optimizer;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.planner.BatchRunner;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets a test change any table under a running query. Each static part of the query is read through a connector that
 * runs that part with the replacements so far, so a change takes the same way as one in a real source.
 */
public final class ReplaceableTables {
    private final Session session;
    private final Map<Plan, Plan> replacements = new HashMap<>();
    private final Map<Plan, Plan> staticParts = new HashMap<>();
    private int version;

    public ReplaceableTables(Session session) {
        this.session = session;
    }

    /** The streaming plan with its static parts made replaceable. */
    public Plan wrap(Plan plan) {
        return wrapParts(ClockConditions.apply(plan));
    }

    private Plan wrapParts(Plan plan) {
        if (plan.streaming()) {
            return plan.withInputs(plan.inputs().stream().map(this::wrapParts).toList());
        }
        return staticParts.computeIfAbsent(
                plan,
                part -> new Scan(new ConnectorRelation(
                        new PartConnector(part), part.schema(), session.context(Options.NONE, false))));
    }

    public void replace(String name, Plan table, Plan rows) {
        if (staticParts.keySet().stream().noneMatch(part -> Plans.steps(part).contains(table))) {
            throw new GyreException("TABLE_NOT_READ", "The query joins to no static table named %s.".formatted(name));
        }
        if (rows.streaming() || !types(rows).equals(types(table))) {
            throw new GyreException(
                    "SCHEMA_MISMATCH",
                    "%s can be replaced only by static rows of its own types, (%s), and not by (%s). Cast the columns."
                            .formatted(
                                    name, table.schema().toDDL(), rows.schema().toDDL()));
        }
        replacements.put(table, rows);
        version++;
    }

    private static List<DataType> types(Plan plan) {
        return plan.schema().fields().stream().map(StructField::dataType).toList();
    }

    private Plan current(Plan plan) {
        Plan replacement = replacements.get(plan);
        return replacement != null
                ? replacement
                : plan.withInputs(plan.inputs().stream().map(this::current).toList());
    }

    private final class PartConnector implements Connector, Source {
        private final Plan part;
        private boolean discovered;

        PartConnector(Plan part) {
            this.part = part;
        }

        @Override
        public String format() {
            return "test";
        }

        @Override
        public Source source(StructType schema, ConnectorContext context) {
            return new PartConnector(part);
        }

        @Override
        public String identity() {
            return Plans.relations(part).stream().map(Relation::identity).collect(Collectors.joining(" and "));
        }

        @Override
        public void skip(Split split) {}

        @Override
        public void limitToAvailable() {}

        @Override
        public List<Split> discover() {
            List<Split> splits =
                    discovered ? List.of() : List.of(new Split(identity(), version + ":" + part.hashCode()));
            discovered = true;
            return splits;
        }

        @Override
        public SplitReader read(Split split) {
            Deque<Row> rows = new ArrayDeque<>();
            Settings settings = session.settings();
            BatchRunner.run(
                    Optimizer.optimize(current(part), settings),
                    settings,
                    row -> rows.add(new RowView(part.schema(), row.copy())));
            return new SplitReader() {
                @Override
                public @Nullable Row next() {
                    return rows.poll();
                }

                @Override
                public void close() {}
            };
        }
    }
}
