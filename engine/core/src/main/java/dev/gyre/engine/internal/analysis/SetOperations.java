package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Union;
import dev.gyre.engine.internal.sql.Query;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.over.WindowCall;
import dev.gyre.operators.internal.over.WindowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code UNION}, {@code INTERSECT}, {@code EXCEPT} and {@code DISTINCT}, in terms of the plan's few steps. */
final class SetOperations {
    private SetOperations() {}

    static Table combine(Query.SetOperator operator, boolean all, List<Table> inputs, Environment environment) {
        List<Table> visible = inputs.stream().map(Table::visible).toList();
        List<Plan> plans =
                withCommonTypes(operator, visible.stream().map(Table::plan).toList());
        Table first = visible.get(0);
        if (operator == Query.SetOperator.UNION) {
            List<Plan> flat = plans.stream()
                    .flatMap(plan -> plan instanceof Union union ? union.inputs().stream() : Stream.of(plan))
                    .toList();
            Table union = first.with(new Union(flat));
            return all ? union : distinct(union);
        }
        Plan result = plans.get(0);
        for (Plan other : plans.subList(1, plans.size())) {
            if (other.streaming() || (all && result.streaming())) {
                throw new GyreException(
                        "UNSUPPORTED_STREAMING_OPERATION.SET_OPERATION",
                        "%s cannot wait for the end of a stream. Use a join with time bounds.".formatted(operator));
            }
            Join.Kind kind = operator == Query.SetOperator.INTERSECT ? Join.Kind.SEMI : Join.Kind.ANTI;
            result = all
                    ? PlanExpressions.select(
                            match(numbered(result), numbered(other), kind),
                            IntStream.range(0, first.size()).boxed().toList())
                    : match(result, other, kind);
            environment.depth().check(result);
        }
        return all ? first.with(result) : distinct(first.with(result));
    }

    static Table distinct(Table table) {
        requireComparable(table.plan());
        return table.with(new Aggregate(table.plan(), PlanExpressions.columns(table.plan()), List.of()));
    }

    private static Plan match(Plan left, Plan right, Join.Kind kind) {
        requireComparable(left);
        List<Expression> leftColumns = PlanExpressions.columns(left);
        List<Expression> rightColumns = PlanExpressions.columns(right);
        List<Expression> equalities = IntStream.range(0, leftColumns.size())
                .<Expression>mapToObj(i -> new Comparison(
                        Comparison.Kind.NULL_SAFE_EQUAL,
                        leftColumns.get(i),
                        Expressions.remap(rightColumns.get(i), index -> index + leftColumns.size())))
                .toList();
        return new Join(left, right, kind, Expressions.and(equalities));
    }

    /** Numbers the copies of each row, so that the nth copy on one side meets only the nth on the other. */
    private static Plan numbered(Plan plan) {
        return rowNumbers(plan, PlanExpressions.columns(plan), List.of());
    }

    /** Adds a last column that counts the rows of each partition from 1. Without an order, any will do. */
    static Plan rowNumbers(Plan plan, List<Expression> partitionBy, List<SortKey> order) {
        List<SortKey> orderBy = order.isEmpty() ? List.of(new SortKey(Literal.of(0), true, true)) : order;
        AggregateCall number = WindowFunction.ROW_NUMBER.resolve(List.of(), false, false, null);
        return new Over(plan, partitionBy, orderBy, List.of(WindowCall.of(number, orderBy, null)));
    }

    private static void requireComparable(Plan plan) {
        for (StructField field : plan.schema().fields()) {
            if (!Types.isOrderable(field.dataType())) {
                throw new GyreException(
                        "UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
                        "Rows cannot be compared, because %s holds a map. Use map_entries.".formatted(field.name()));
            }
        }
    }

    private static List<Plan> withCommonTypes(Query.SetOperator operator, List<Plan> plans) {
        List<DataType> types = new ArrayList<>(types(plans.get(0)));
        for (int p = 1; p < plans.size(); p++) {
            List<DataType> next = types(plans.get(p));
            if (next.size() != types.size()) {
                throw new GyreException(
                        "NUM_COLUMNS_MISMATCH",
                        "The first input of %s has %d columns, but input %d has %d."
                                .formatted(operator, types.size(), p + 1, next.size()));
            }
            for (int i = 0; i < types.size(); i++) {
                DataType common = Types.sameStructure(types.get(i), next.get(i))
                        ? types.get(i)
                        : Coercion.commonType(types.get(i), next.get(i));
                if (common == null) {
                    throw new GyreException(
                            "INCOMPATIBLE_COLUMN_TYPE",
                            "Column %d of %s is %s in input %d, but %s before. Columns are matched by position; cast one of them."
                                    .formatted(
                                            i + 1,
                                            operator,
                                            next.get(i).sql(),
                                            p + 1,
                                            types.get(i).sql()));
                }
                types.set(i, common);
            }
        }
        return plans.stream().map(plan -> converted(plan, types)).toList();
    }

    private static Plan converted(Plan plan, List<DataType> types) {
        if (types(plan).equals(types)) {
            return plan;
        }
        List<Expression> columns = PlanExpressions.columns(plan);
        return new Project(
                plan,
                IntStream.range(0, types.size())
                        .mapToObj(i -> Coercion.implicitCast(columns.get(i), types.get(i)))
                        .toList(),
                plan.schema().fieldNames());
    }

    private static List<DataType> types(Plan plan) {
        return plan.schema().fields().stream().map(StructField::dataType).toList();
    }
}
