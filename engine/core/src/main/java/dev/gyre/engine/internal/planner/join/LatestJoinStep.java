package dev.gyre.engine.internal.planner.join;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.LatestRows;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.planner.Piece;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.planner.Splitting;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.engine.internal.planner.change.Succession;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Step.Select;
import dev.gyre.operators.internal.codegen.Step.Where;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.join.JoinKeys;
import dev.gyre.operators.internal.join.LatestJoin;
import dev.gyre.operators.internal.join.LookupJoin;
import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A join of a stream to a table of latest rows. The table's stream is its first input, so that it comes first wherever
 * streams are read by turns, as in a micro-batch.
 */
public record LatestJoinStep(Plan input, LatestRows table, LatestJoin.Spec spec, StateDescription state, String explain)
        implements Step {
    /** Which of its inputs has the table's changes. */
    public static final int TABLE = 0;

    /** Which of its inputs has the rows to join. */
    public static final int STREAM = 1;

    static Piece plan(Join join, PairOutput.Shape shape, String description, PlanningContext context) {
        Join tableOnRight = LatestRows.beneath(join.right()) != null
                ? join
                : new Join(
                        /* left= */ join.right(),
                        /* right= */ join.left(),
                        join.kind() == Join.Kind.RIGHT ? Join.Kind.LEFT : join.kind(),
                        shape.swap(join.condition()));
        Plan side = tableOnRight.right();
        LatestRows table = requireNonNull(LatestRows.beneath(side));
        List<Plan> view = viewOf(side);
        LatestJoin.Spec spec = new LatestJoin.Spec(
                LookupJoin.Kind.valueOf(tableOnRight.kind().name()),
                table.schema(),
                table.deletes(),
                keys(tableOnRight, table),
                List.copyOf(view.stream()
                        .map(step -> step instanceof Filter filter
                                ? new Where(filter.condition())
                                : new Select(((Project) step).expressions()))
                        .toList()),
                tableOnRight.condition(),
                LatestRows.beneath(join.right()) != null ? shape : shape.swap());
        String explain = "Lookup in the latest rows by %s, deleted when %s%s: %s"
                .formatted(
                        String.join(", ", table.keyNames()),
                        table.deletes().sql(),
                        view.stream()
                                .map(step -> (step instanceof Filter ? ", where " : ", as ")
                                        + Plans.sql(PlanExpressions.of(step)))
                                .collect(Collectors.joining()),
                        description);
        return new LatestJoinStep(tableOnRight.left(), table, spec, describe(table, context), explain);
    }

    /** The filters and projections above the table, from the table up. */
    private static List<Plan> viewOf(Plan side) {
        List<Plan> steps = new ArrayList<>();
        for (Plan step = side;
                !(step instanceof LatestRows);
                step = step.inputs().get(0)) {
            steps.add(0, step);
        }
        return steps;
    }

    /** Finds, for each of the table's keys, the value of the stream that the condition equates with it. */
    private static JoinKeys keys(Join join, LatestRows table) {
        JoinKeys equalities =
                JoinCondition.of(join.condition(), join.left().schema().size()).keys();
        List<RowKey.Part> sought = new ArrayList<>();
        List<RowKey.Part> stored = new ArrayList<>();
        for (int column : table.keys()) {
            ColumnRef key = ColumnRef.of(table.schema(), column);
            RowKey.Part value = IntStream.range(0, equalities.left().size())
                    .filter(i ->
                            columnOf(join.right(), equalities.right().get(i).value()) == column)
                    .mapToObj(equalities.left()::get)
                    .findFirst()
                    .orElseThrow(() -> new GyreException(
                            "UNSUPPORTED_STREAMING_OPERATION.JOIN_WITHOUT_TABLE_KEY",
                            "A table of latest rows is looked up by its whole key, but the condition %s does not equate its key %s (%s) with a value of the stream. Add that equality, with any cast on the stream's side, or give the table another key."
                                    .formatted(
                                            join.condition().sql(),
                                            key.name(),
                                            key.type().sql())));
            boolean widened = Types.isExact(key.type()) && !value.value().type().equals(key.type());
            sought.add(
                    widened ? new RowKey.Part(Coercion.tryCast(value.value(), key.type()), value.nullSafe()) : value);
            stored.add(new RowKey.Part(key, true));
        }
        return new JoinKeys(sought, stored);
    }

    /** The table's column that a value passes on, at most as a wider exact number; else -1. */
    private static int columnOf(Plan side, Expression value) {
        if (value instanceof Cast cast
                && cast.isTotal()
                && isLossless(cast.input().type(), cast.type())) {
            return columnOf(side, cast.input());
        }
        if (!(value instanceof ColumnRef column)) {
            return -1;
        }
        if (side instanceof LatestRows) {
            return column.index();
        }
        return columnOf(
                side.inputs().get(0),
                side instanceof Project project
                        ? Expressions.unlabeled(project.expressions().get(column.index()))
                        : value);
    }

    private static boolean isLossless(DataType from, DataType to) {
        return Types.isExact(from)
                && Types.isExact(to)
                && Types.asDecimal(to).scale() >= Types.asDecimal(from).scale();
    }

    private static StateDescription describe(LatestRows table, PlanningContext context) {
        List<String> columns = context.describeColumns(table.input());
        String streams = Plans.relations(table).stream()
                .filter(Relation::streaming)
                .map(Relation::identity)
                .collect(Collectors.joining(", "));
        return new StateDescription(
                Succession.TABLE + streams,
                List.of(
                        new StateDescription.Trait(
                                "keys",
                                table.keys().stream().map(columns::get).collect(Collectors.joining(", ", "(", ")"))),
                        new StateDescription.Trait("columns", "(" + String.join(", ", columns) + ")")),
                List.of());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(table.input(), input);
    }

    @Override
    public WatermarkUse watermarkUse() {
        return WatermarkUse.NONE;
    }

    @Override
    public Emission emission() {
        return Emission.AT_ONCE;
    }

    @Override
    public Splitting splitting() {
        return new Splitting.ByKey(
                List.of(
                        context -> KeyGrouper.of(spec.keys().right(), context),
                        context -> KeyGrouper.of(spec.keys().left(), context)),
                true);
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, LatestJoin.class, spec, context, next);
    }
}
