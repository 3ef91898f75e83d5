package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.sql.Grouping;
import dev.gyre.engine.internal.sql.Query;
import dev.gyre.engine.internal.sql.Selection;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns rows into columns, and back. */
record Pivots(Environment environment) {
    /**
     * Groups by the keys and the pivot columns, and then by the keys alone, picking each value's group. A value without
     * rows therefore gives null, even for a count.
     *
     * @param keys null for all columns that nothing else uses
     */
    Table pivot(Table input, @Nullable List<Term> keys, List<Term> columns, List<Term> values, List<Term> aggregates) {
        if (input.plan().streaming()) {
            throw new GyreException(
                    "UNSUPPORTED_STREAMING_OPERATION.PIVOT",
                    "A stream cannot be pivoted. Write an aggregate with FILTER for each value, or pivot in foreachBatch.");
        }
        Scope scope = Scope.of(input, environment.functions());
        TermResolver terms = new TermResolver(environment, scope, new Deferrals());
        List<Expression> results = terms.resolveAll(aggregates);
        for (Expression result : results) {
            if (!terms.deferrals().needs(result, Deferred.Aggregated.class)) {
                throw new GyreException(
                        "PIVOT_AGGREGATE_REQUIRED",
                        "A pivot needs aggregates, and %s is none.".formatted(result.sql()));
            }
        }
        List<Term> groupKeys =
                keys != null ? keys : unused(scope, terms.deferrals(), concat(results, terms.resolveAll(columns)));
        List<Term> allKeys = concat(groupKeys, columns);
        Table groups = select(input, concat(allKeys, aggregates), allKeys.size());
        List<Term> grouped = PlanExpressions.columns(groups.plan()).stream()
                .<Term>map(Term.Typed::new)
                .toList();
        List<Term> items = new ArrayList<>(grouped.subList(0, groupKeys.size()));
        for (Term value : values) {
            Cell cell = value.at().blame(() -> cell(value, groups, groupKeys.size(), columns.size()));
            for (int i = allKeys.size(); i < grouped.size(); i++) {
                Term.Modifiers onlyThisValue =
                        new Term.Modifiers(false, null, new Term.Typed(cell.condition), List.of());
                Term picked = new Term.Call("first", List.of(grouped.get(i)), onlyThisValue, value.at());
                items.add(new Term.Aliased(
                        picked,
                        results.size() == 1
                                ? cell.name
                                : cell.name + "_" + groups.attributes().get(i).name()));
            }
        }
        return select(groups, items, groupKeys.size());
    }

    private record Cell(String name, Expression condition) {}

    private Cell cell(Term value, Table groups, int firstColumn, int columnCount) {
        Term bare = value instanceof Term.Aliased aliased ? aliased.input() : value;
        List<Term> parts = columnCount > 1 && bare instanceof Term.Call tuple ? tuple.arguments() : List.of(bare);
        if (parts.size() != columnCount) {
            throw new GyreException(
                    "PIVOT_VALUE_DATA_TYPE_MISMATCH",
                    "Each value of this pivot needs %d parts.".formatted(columnCount));
        }
        FunctionRegistry functions = environment.functions();
        List<String> texts = new ArrayList<>();
        List<Expression> equalities = new ArrayList<>();
        for (Expression part : TermResolver.withoutColumns(environment).resolveAll(parts)) {
            Expression column = ColumnRef.of(groups.plan().schema(), firstColumn + texts.size());
            Literal constant = environment.constant(part, "NON_LITERAL_PIVOT_VALUES", "A value of a pivot");
            equalities.add(functions.resolve("<=>", column, Coercion.cast(constant, column.type())));
            texts.add(String.valueOf(functions
                    .evaluate(Coercion.implicitCast(constant, DataType.STRING))
                    .value()));
        }
        String text = columnCount == 1 ? texts.get(0) : "{" + String.join(", ", texts) + "}";
        return new Cell(
                value instanceof Term.Aliased aliased ? aliased.names().get(0) : text, Expressions.and(equalities));
    }

    private Table select(Table input, List<Term> items, int keyCount) {
        return new SelectAnalyzer(environment, input, Selection.of(items, Grouping.byFirst(keyCount))).analyze(false);
    }

    /** Gives a row for each of some columns; null for {@code kept} stands for all the others. */
    Table unpivot(Table input, @Nullable List<Term> kept, Query.Unpivoted unpivot) {
        Scope scope = Scope.of(input, environment.functions());
        TermResolver terms = new TermResolver(environment, scope, new Deferrals());
        int width = unpivot.valueNames().size();
        List<Term> written = unpivot.columns().isEmpty() && kept != null
                ? unused(scope, terms.deferrals(), terms.resolveAll(kept))
                : scope.expand(unpivot.columns());
        List<List<Expression>> groups =
                written.stream().map(column -> values(column, width, terms)).toList();
        List<Term> keys = kept != null
                ? scope.expand(kept)
                : unused(
                        scope,
                        terms.deferrals(),
                        groups.stream().flatMap(List::stream).toList());
        List<Expression> keyValues = terms.resolveAll(keys);
        if (groups.isEmpty() || !terms.deferrals().isEmpty()) {
            throw new GyreException(
                    "UNPIVOT_REQUIRES_VALUE_COLUMNS", "Unpivoting needs at least one column, and no aggregate.");
        }
        List<StructField> fields = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            fields.add(new StructField(
                    label(keys.get(i), keyValues.subList(i, i + 1)),
                    keyValues.get(i).type(),
                    keyValues.get(i).nullable()));
        }
        fields.add(new StructField(unpivot.labelName(), DataType.STRING, false));
        int firstValue = fields.size();
        for (int v = 0; v < width; v++) {
            fields.add(new StructField(unpivot.valueNames().get(v), commonType(groups, v)));
        }
        List<List<Expression>> rows = new ArrayList<>();
        for (int g = 0; g < groups.size(); g++) {
            List<Expression> row = new ArrayList<>(keyValues);
            row.add(Literal.of(label(written.get(g), groups.get(g))));
            groups.get(g)
                    .forEach(value -> row.add(
                            Coercion.implicitCast(value, fields.get(row.size()).dataType())));
            rows.add(row);
        }
        Plan plan = new Expand(input.plan(), rows, new StructType(fields));
        List<Expression> nulls = PlanExpressions.columns(plan).stream()
                .skip(firstValue)
                .<Expression>map(IsNull::new)
                .toList();
        return Table.of(unpivot.keepNulls() ? plan : new Filter(plan, new Not(Expressions.and(nulls))));
    }

    private static List<Expression> values(Term column, int width, TermResolver terms) {
        Term bare = column instanceof Term.Aliased aliased ? aliased.input() : column;
        List<Expression> values =
                terms.resolveAll(width > 1 && bare instanceof Term.Call tuple ? tuple.arguments() : List.of(bare));
        if (values.size() != width) {
            throw column.at()
                    .error(
                            "UNPIVOT_VALUE_SIZE_MISMATCH",
                            "Each group of this UNPIVOT needs %d columns.".formatted(width));
        }
        return values;
    }

    private static String label(Term term, List<Expression> values) {
        String name = TermResolver.ownName(term);
        return name != null ? name : values.stream().map(Expression::sql).collect(Collectors.joining("_"));
    }

    private static DataType commonType(List<List<Expression>> groups, int position) {
        DataType common = DataType.VOID;
        for (List<Expression> group : groups) {
            Expression value = group.get(position);
            DataType wider = Coercion.commonTypeWithoutStrings(common, value.type());
            if (wider == null) {
                throw new GyreException(
                        "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                        "%s is %s, but the columns before it are %s. Cast them to one type."
                                .formatted(value.sql(), value.type().sql(), common.sql()));
            }
            common = wider;
        }
        return common;
    }

    /** The visible columns that none of the expressions reads. */
    private static List<Term> unused(Scope scope, Deferrals deferrals, List<Expression> expressions) {
        Set<Integer> used = new HashSet<>();
        Deque<Expression> open = new ArrayDeque<>(expressions);
        while (!open.isEmpty()) {
            Expression next = open.pop();
            open.addAll(next.children());
            if (next instanceof ColumnRef column && used.add(column.index()) && Deferrals.isDeferred(column)) {
                open.addAll(deferrals.get(column).inputs());
            }
        }
        return scope.expand(List.of(Term.Star.ALL)).stream()
                .filter(term -> !(term instanceof Term.Typed typed
                        && typed.expression() instanceof ColumnRef column
                        && used.contains(column.index())))
                .toList();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
