package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.In;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The step that groups rows, and what its keys are called afterwards. */
final class Groups {
    private final List<String> keyTexts;
    private final Set<List<?>> keyShapes = new HashSet<>();
    private final List<BitSet> sets;
    private final Plan plan;
    private final StructType schema;

    /**
     * Groups an input.
     *
     * @param keys as the clauses above spell them
     * @param loweredKeys the same over the input
     * @param sets which keys each grouping set has; empty for a plain {@code GROUP BY}
     */
    Groups(
            Plan input,
            List<Expression> keys,
            List<Expression> loweredKeys,
            List<BitSet> sets,
            List<AggregateCall> calls) {
        this.keyTexts = keys.stream().map(Equivalence::text).toList();
        keys.forEach(key -> keyShapes.add(shape(key)));
        this.sets = sets;
        this.plan = sets.isEmpty() ? new Aggregate(input, loweredKeys, calls) : bySets(input, loweredKeys, sets, calls);
        this.schema = plan.schema();
    }

    /** Repeats each row for each set, with nulls for the keys that the set lacks and with the set's number. */
    private static Plan bySets(Plan input, List<Expression> keys, List<BitSet> sets, List<AggregateCall> calls) {
        List<Expression> columns = PlanExpressions.columns(input);
        List<List<Expression>> projections = sets.stream()
                .<List<Expression>>map(set -> new ArrayList<>(columns))
                .toList();
        List<StructField> fields = new ArrayList<>(input.schema().fields());
        List<Expression> expandedKeys = new ArrayList<>();
        for (int k = 0; k < keys.size(); k++) {
            int number = k;
            Expression key = keys.get(k);
            if (sets.stream().allMatch(set -> set.get(number))) {
                // Left as it is, an event time stays recognisable.
                expandedKeys.add(key);
                continue;
            }
            expandedKeys.add(new ColumnRef(fields.size(), key.sql(), key.type(), true));
            fields.add(new StructField(key.sql(), key.type()));
            for (int s = 0; s < sets.size(); s++) {
                projections.get(s).add(sets.get(s).get(k) ? key : new Literal(null, key.type()));
            }
        }
        for (int s = 0; s < sets.size(); s++) {
            projections.get(s).add(Literal.of(s));
        }
        fields.add(new StructField("grouping_set", DataType.INT, false));
        StructType expanded = new StructType(fields);
        expandedKeys.add(ColumnRef.of(expanded, fields.size() - 1));
        return new Aggregate(new Expand(input, projections, expanded), expandedKeys, calls);
    }

    Plan plan() {
        return plan;
    }

    /** The column of the key that an expression is, or null if it is none. */
    @Nullable
    Expression key(Expression expression) {
        if (!keyShapes.contains(shape(expression)) || (expression instanceof Literal && sets.isEmpty())) {
            return null;
        }
        int position = keyTexts.indexOf(Equivalence.text(expression));
        return position < 0 ? null : ColumnRef.of(schema, position);
    }

    /** Enough to rule out most nodes without spelling them out. */
    private static List<?> shape(Expression expression) {
        Expression bare = Expressions.unlabeled(expression);
        return List.of(bare.getClass(), bare instanceof Call call ? call.name() : "");
    }

    /** A bit for each of some keys, the first highest, that is set where the row's set lacks the key. */
    Expression bits(List<Expression> keys, DataType type) {
        if (sets.isEmpty()) {
            throw noSets();
        }
        List<Integer> positions = keys.isEmpty()
                ? IntStream.range(0, keyTexts.size()).boxed().toList()
                : keys.stream().map(key -> position(key, type)).toList();
        Map<Long, List<Expression>> setsByBits = new TreeMap<>();
        for (int s = 0; s < sets.size(); s++) {
            long bits = 0;
            for (int position : positions) {
                bits = bits << 1 | (sets.get(s).get(position) ? 0 : 1);
            }
            setsByBits.computeIfAbsent(bits, absent -> new ArrayList<>()).add(Literal.of(s));
        }
        Expression set = ColumnRef.of(schema, keyTexts.size());
        List<Case.When> branches = new ArrayList<>();
        setsByBits.forEach((bits, numbers) ->
                branches.add(new Case.When(new In(set, numbers), new Literal(Values.fromSlot(bits, type), type))));
        Expression last = branches.remove(branches.size() - 1).result();
        return branches.isEmpty() ? last : new Case(branches, last);
    }

    private int position(Expression key, DataType type) {
        int position = keyTexts.indexOf(Equivalence.text(key));
        if (position < 0) {
            throw new GyreException(
                    type == DataType.TINYINT ? "GROUPING_COLUMN_MISMATCH" : "GROUPING_ID_COLUMN_MISMATCH",
                    "%s is not one of the keys of GROUP BY.".formatted(key.sql()));
        }
        return position;
    }

    GyreException notGrouped(ColumnRef column) {
        return new GyreException(
                keyTexts.isEmpty() ? "MISSING_GROUP_BY" : "MISSING_AGGREGATION",
                "%s is neither grouped nor aggregated. Add it to GROUP BY, or put it in an aggregate such as any_value."
                        .formatted(column.name()));
    }

    static GyreException noSets() {
        return new GyreException(
                "UNSUPPORTED_GROUPING_EXPRESSION",
                "grouping and grouping_id need GROUP BY with CUBE, ROLLUP or GROUPING SETS.");
    }
}
