package dev.gyre.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.sql.Grouping;
import dev.gyre.engine.internal.sql.Origin;
import dev.gyre.engine.internal.sql.Selection;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Analyses one {@code SELECT}, in two passes. The first resolves every clause over the input, and defers what needs
 * steps of its own. The second builds the steps in SQL's order: grouping, {@code HAVING}, generators, windows,
 * {@code QUALIFY}, the items, {@code DISTINCT} and the order.
 */
final class SelectAnalyzer {
    private final Environment environment;
    private final Table input;
    private final Selection selection;
    private final Scope scope;
    private final Deferrals deferrals = new Deferrals();
    private final SelectList items;
    private final List<Expression> keys = new ArrayList<>();
    private final List<String> keyTexts = new ArrayList<>();
    private final List<BitSet> sets = new ArrayList<>();
    private boolean grouped;

    SelectAnalyzer(Environment environment, Table input, Selection selection) {
        this.environment = environment;
        this.input = input;
        this.selection = selection;
        this.scope = Scope.of(input, environment.functions());
        this.items = new SelectList(environment, input, scope, deferrals, selection);
    }

    /** The result; if {@code keepsDropped} and rows stay rows, with the unselected columns hidden behind it. */
    Table analyze(boolean keepsDropped) {
        if (selection.grouping() != null) {
            resolveKeys(selection.grouping());
        }
        List<Attribute> attributes = new ArrayList<>(items.attributes());
        grouped = selection.grouping() != null
                || selection.having() != null
                || !deferrals.all(Deferred.Aggregated.class).isEmpty();
        Expression having = selection.having() == null ? null : having(selection.having());
        Expression qualify = selection.qualify() == null
                ? null
                : resolver(this::columnOrAlias).condition(selection.qualify(), "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN");
        List<Expression> extraKeys = new ArrayList<>();
        List<Term.Ordered> order = order(extraKeys);
        if (!grouped && !deferrals.all(Deferred.Aggregated.class).isEmpty()) {
            throw new GyreException(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR",
                    "An aggregate in ORDER BY or QUALIFY needs GROUP BY, or to be selected.");
        }

        Layers layers = new Layers(environment, deferrals, input.plan());
        if (grouped) {
            layers.group(keys, sets);
        }
        if (having != null) {
            layers.filter(having);
        }
        // These change the number of rows, which window functions must see.
        layers.lowerAll(deferrals.all(Deferred.Timed.class).stream()
                .filter(window -> !grouped)
                .toList());
        layers.lowerAll(deferrals.all(Deferred.Generated.class));
        List<Expression> values = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            Expression value = items.value(i);
            values.add(items.at(i).blame(() -> layers.lower(value)));
        }
        for (Expression key : extraKeys) {
            values.add(layers.lower(key));
            attributes.add(new Attribute(key.sql()).dropped());
        }
        if (qualify != null) {
            layers.filter(qualify);
        }
        if (keepsDropped && !grouped) {
            addDropped(values, attributes);
        }
        Table result = Table.project(layers.plan(), values, attributes);
        if (selection.distinct()) {
            result = SetOperations.distinct(result);
        }
        return order.isEmpty()
                ? result
                : new Analyzer(environment).sort(result, order).visible();
    }

    private void addDropped(List<Expression> values, List<Attribute> attributes) {
        Set<Origin> selected = attributes.stream().map(Attribute::origin).collect(Collectors.toSet());
        for (int i = 0; i < input.size(); i++) {
            Attribute attribute = input.attributes().get(i);
            if (!selected.contains(attribute.origin())) {
                values.add(scope.column(i, attribute.name()));
                attributes.add(attribute.dropped());
            }
        }
    }

    private void resolveKeys(Grouping grouping) {
        if (grouping.terms().size() == 1 && Analyzer.isAll(grouping.terms().get(0), scope)) {
            for (int i = 0; i < items.size(); i++) {
                Expression value = items.value(i);
                if (!deferrals.needs(value, Deferred.Aggregated.class)
                        && !deferrals.needs(value, Deferred.Windowed.class)) {
                    addKey(value);
                }
            }
            return;
        }
        IdentityHashMap<Term, Integer> positions = new IdentityHashMap<>();
        for (Term term : grouping.terms()) {
            positions.put(term, addKey(key(term)));
        }
        for (List<Term> set : grouping.sets()) {
            BitSet members = new BitSet();
            set.forEach(term -> members.set(requireNonNull(positions.get(term))));
            sets.add(members);
        }
    }

    private Expression key(Term term) {
        int ordinal = items.ordinal(term, "GROUP_BY_POS_OUT_OF_RANGE");
        Expression key =
                ordinal >= 0 ? items.value(ordinal) : resolver(this::keyName).resolve(term);
        String condition = deferrals.needs(key, Deferred.Windowed.class)
                ? "UNSUPPORTED_EXPR_FOR_OPERATOR"
                : ordinal >= 0 ? "GROUP_BY_POS_AGGREGATE" : "GROUP_BY_AGGREGATE";
        try {
            deferrals.refuseAggregates(key, condition, "GROUP BY", "Compute it in a subquery.");
        } catch (GyreException e) {
            throw term.at().locate(e);
        }
        return key;
    }

    /** An alias stands for its expression, so that other items that spell the expression out meet the key too. */
    private @Nullable Expression keyName(Term.Name name, boolean insideAggregate) {
        Expression found = items.column(name);
        if (found == null) {
            found = items.alias(name, items.size());
        }
        return found == null ? null : unshared(found);
    }

    private Expression unshared(Expression expression) {
        return Expressions.mapColumns(
                expression,
                column -> Deferrals.isDeferred(column) && deferrals.get(column) instanceof Deferred.Shared shared
                        ? shared.value()
                        : column);
    }

    private int addKey(Expression key) {
        String text = Equivalence.text(key);
        if (!keyTexts.contains(text)) {
            keyTexts.add(text);
            keys.add(key);
        }
        return keyTexts.indexOf(text);
    }

    private Expression having(Term term) {
        Expression having = resolver(this::columnOrAlias).condition(term, "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN");
        if (deferrals.needs(having, Deferred.Windowed.class)) {
            throw term.at()
                    .error(
                            "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE",
                            "HAVING cannot hold a window function. Use QUALIFY.");
        }
        return having;
    }

    private @Nullable Expression columnOrAlias(Term.Name name, boolean insideAggregate) {
        Expression found = survivingColumn(name, insideAggregate);
        return found != null ? found : items.output(name);
    }

    private @Nullable Expression outputOrColumn(Term.Name name, boolean insideAggregate) {
        Expression found = insideAggregate ? items.column(name) : items.output(name);
        return found != null ? found : columnOrAlias(name, insideAggregate);
    }

    /** A column of the input, unless grouping leaves nothing of it. */
    private @Nullable Expression survivingColumn(Term.Name name, boolean insideAggregate) {
        Expression found = items.column(name);
        if (found == null || !grouped || insideAggregate) {
            return found;
        }
        Scope.Match match = scope.match(name);
        boolean survives = match == null
                || keys.stream()
                        .anyMatch(key -> Expressions.contains(
                                key,
                                node -> node instanceof ColumnRef column
                                        && column.index() == match.column().index()));
        return survives ? found : null;
    }

    /** The order by positions in the result, where keys that are not selected follow the items. */
    private List<Term.Ordered> order(List<Expression> extraKeys) {
        List<Term.Ordered> order = new ArrayList<>();
        for (Term.Ordered term : selection.orderBy()) {
            boolean positional = items.ordinal(term.input(), "ORDER_BY_POS_OUT_OF_RANGE") >= 0
                    || (selection.orderBy().size() == 1 && Analyzer.isAll(term.input(), scope));
            if (positional) {
                order.add(term);
                continue;
            }
            Expression key = resolver(this::outputOrColumn).resolve(term.input());
            int position = selectedPosition(key);
            if (position < 0 && selection.distinct()) {
                // Only what is selected outlives DISTINCT, so the term must make sense over that.
                order.add(term);
                continue;
            }
            if (position < 0) {
                position = items.size() + extraKeys.size();
                extraKeys.add(key);
            }
            Term column = new Term.Typed(new ColumnRef(position, key.sql(), key.type(), true));
            order.add(new Term.Ordered(column, term.ascending(), term.nullsFirst(), term.at()));
        }
        return order;
    }

    private int selectedPosition(Expression key) {
        String text = Equivalence.text(unshared(key));
        return IntStream.range(0, items.size())
                .filter(i -> Equivalence.text(unshared(items.value(i))).equals(text)
                        && (Deferrals.isDeferred(key)
                                ? Expressions.isDeterministic(unshared(key)) || key.equals(items.value(i))
                                : Expressions.isDeterministic(key)))
                .findFirst()
                .orElse(-1);
    }

    private TermResolver resolver(Lookup lookup) {
        return new TermResolver(environment, scope, deferrals, lookup, selection.windows());
    }
}
