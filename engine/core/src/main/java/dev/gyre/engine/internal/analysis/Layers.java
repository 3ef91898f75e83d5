package dev.gyre.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.over.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the steps that deferred values need on top of a plan. Each step keeps the columns before it and adds its own,
 * so what has been lowered stays valid. The exception is grouping, after which only keys and aggregates exist.
 */
final class Layers {
    private final Environment environment;
    private final Deferrals deferrals;
    private final Map<Integer, Expression> built = new HashMap<>();
    private final IdentityHashMap<Generator, Integer> generatorStarts = new IdentityHashMap<>();
    private Plan plan;
    private StructType schema;
    private @Nullable Groups groups;

    Layers(Environment environment, Deferrals deferrals, Plan input) {
        this.environment = environment;
        this.deferrals = deferrals;
        this.plan = input;
        this.schema = input.schema();
    }

    Plan plan() {
        return plan;
    }

    /** The expression over {@link #plan}, which grows by what the expression needs. */
    Expression lower(Expression expression) {
        return Expressions.replace(expression, node -> {
            Expression key = groups == null ? null : groups.key(node);
            if (key != null || !(node instanceof ColumnRef column)) {
                return key;
            }
            if (Deferrals.isDeferred(column)) {
                return build(column);
            }
            if (groups != null && !Correlation.isOuter(column)) {
                throw groups.notGrouped(column);
            }
            return Correlation.isOuter(column) ? column : ColumnRef.of(schema, column.index());
        });
    }

    List<Expression> lowerAll(List<? extends Expression> expressions) {
        List<Expression> lowered = new ArrayList<>();
        for (Expression expression : expressions) {
            lowered.add(lower(expression));
        }
        return lowered;
    }

    /** Keeps the rows that meet a condition. A subquery that is one of its terms becomes a semi or an anti join. */
    void filter(Expression condition) {
        List<Expression> plain = new ArrayList<>();
        List<Expression> later = new ArrayList<>();
        for (Expression term : Expressions.conjuncts(condition)) {
            // What follows a subquery may rely on it, as a division does on a test for zero.
            boolean waits =
                    deferrals.needs(term, Deferred.Subquery.class) || (!later.isEmpty() && Expressions.canFail(term));
            (waits ? later : plain).add(term);
        }
        keep(lowerAll(plain));
        for (Expression term : later) {
            if (!joinForExistence(term)) {
                keep(List.of(lower(term)));
            }
        }
    }

    private void keep(List<Expression> conditions) {
        plan = PlanExpressions.filter(plan, conditions);
    }

    private boolean joinForExistence(Expression term) {
        Expression test = term instanceof Not not ? not.input() : term;
        boolean negated = term instanceof Not;
        if (!(test instanceof ColumnRef column && Deferrals.isDeferred(column))
                || !(deferrals.get(column) instanceof Deferred.Subquery subquery)
                || subquery.kind() == Term.Subquery.Kind.SCALAR
                || (negated && column.nullable())) {
            return false;
        }
        grow(subqueries(subquery).filter(negated));
        return true;
    }

    /** Groups the rows, and computes every deferred aggregate. */
    void group(List<Expression> keys, List<BitSet> sets) {
        List<ColumnRef> aggregates = deferrals.all(Deferred.Aggregated.class);
        List<Expression> loweredKeys = lowerAll(keys);
        List<AggregateCall> calls = aggregates.stream()
                .map(column ->
                        ((Deferred.Aggregated) deferrals.get(column)).call().map(this::lower))
                .toList();
        groups = new Groups(plan, keys, loweredKeys, sets, calls);
        grow(groups.plan());
        built.clear();
        for (int i = 0; i < aggregates.size(); i++) {
            built.put(aggregates.get(i).index(), ColumnRef.of(schema, schema.size() - aggregates.size() + i));
        }
    }

    private Expression build(ColumnRef column) {
        Expression known = built.get(column.index());
        if (known == null) {
            known = compute(column, deferrals.get(column));
            built.put(column.index(), known);
        }
        return known;
    }

    private Expression compute(ColumnRef column, Deferred value) {
        if (value instanceof Deferred.Shared shared) {
            return append(lower(shared.value()), column.name());
        }
        if (value instanceof Deferred.Windowed windowed) {
            return over(column, windowed);
        }
        if (value instanceof Deferred.Generated generated) {
            int start = generate(generated.generator());
            return ColumnRef.of(schema, start + generated.column());
        }
        if (value instanceof Deferred.Timed timed) {
            List<Expression> inputs = lowerAll(timed.inputs());
            grow(timed.step().apply(plan, inputs));
            return ColumnRef.of(schema, schema.size() - 1);
        }
        if (value instanceof Deferred.Subquery subquery) {
            Subqueries subqueries = subqueries(subquery);
            Expression result = subqueries.value();
            grow(subqueries.outerPlan());
            return result;
        }
        if (value instanceof Deferred.GroupingBits bits && groups != null) {
            return groups.bits(bits.inputs(), column.type());
        }
        throw Groups.noSets();
    }

    private Subqueries subqueries(Deferred.Subquery subquery) {
        List<Expression> outerValues = lowerAll(subquery.inputs());
        return new Subqueries(subquery, new Decorrelator(plan, outerValues), environment.functions());
    }

    private Expression append(Expression value, String name) {
        if (value instanceof ColumnRef || value instanceof Literal) {
            return value;
        }
        grow(new Project(
                plan,
                Stream.concat(PlanExpressions.columns(plan).stream(), Stream.of(value))
                        .toList(),
                Stream.concat(schema.fieldNames().stream(), Stream.of(name)).toList()));
        return ColumnRef.of(schema, schema.size() - 1);
    }

    private int generate(Generator generator) {
        Integer start = generatorStarts.get(generator);
        if (start == null) {
            Expression collection = lower(generator.collection());
            start = schema.size();
            grow(new Generate(plan, collection, generator.kind(), generator.outer(), generator.columns()));
            generatorStarts.put(generator, start);
        }
        return start;
    }

    /** One step serves all calls over the same window, except those that need the result of another. */
    private Expression over(ColumnRef wanted, Deferred.Windowed first) {
        List<Expression> partitionBy = lowerAll(first.partitionBy());
        List<SortKey> orderBy =
                first.orderBy().stream().map(key -> key.map(this::lower)).toList();
        // Lowering the call's arguments may build other windows, so it must precede the choice of companions.
        WindowCall unused = first.call().map(this::lower);
        List<?> window = first.window();
        Map<Integer, WindowCall> calls = new LinkedHashMap<>();
        for (ColumnRef column : deferrals.all(Deferred.Windowed.class)) {
            Deferred.Windowed other = (Deferred.Windowed) deferrals.get(column);
            boolean joins = column.index() == wanted.index()
                    || (!built.containsKey(column.index())
                            && other.window().equals(window)
                            && other.inputs().stream()
                                    .noneMatch(input -> deferrals.needs(input, Deferred.Windowed.class)));
            if (joins) {
                calls.put(column.index(), other.call().map(this::lower));
            }
        }
        int position = schema.size();
        grow(new Over(plan, partitionBy, orderBy, List.copyOf(calls.values())));
        for (int index : calls.keySet()) {
            built.put(index, ColumnRef.of(schema, position++));
        }
        return requireNonNull(built.get(wanted.index()));
    }

    private void grow(Plan larger) {
        environment.depth().check(larger);
        plan = larger;
        schema = larger.schema();
    }
}
