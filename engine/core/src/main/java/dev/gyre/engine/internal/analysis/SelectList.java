package dev.gyre.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.sql.Origin;
import dev.gyre.engine.internal.sql.Position;
import dev.gyre.engine.internal.sql.Selection;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.engine.internal.sql.WindowSpecification;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The items of one {@code SELECT}. Each is resolved once, when it or its alias is first needed. */
final class SelectList {
    private final Environment environment;
    private final Table input;
    private final Scope scope;
    private final Deferrals deferrals;
    private final Map<String, WindowSpecification> windows;
    private final List<Item> items = new ArrayList<>();

    private static final class Item {
        final Term term;

        @Nullable
        Expression value;

        @Nullable
        Attribute attribute;

        Item(Term term) {
            this.term = term;
        }
    }

    SelectList(Environment environment, Table input, Scope scope, Deferrals deferrals, Selection selection) {
        this.environment = environment;
        this.input = input;
        this.scope = scope;
        this.deferrals = deferrals;
        this.windows = selection.windows();
        scope.expand(selection.items()).forEach(this::add);
    }

    private void add(Term term) {
        Term bare = term instanceof Term.Aliased aliased ? aliased.input() : term;
        List<String> names = term instanceof Term.Aliased aliased ? aliased.names() : List.of();
        if (bare instanceof Term.Call call && Generator.isCalledBy(call, environment.functions())) {
            Generator generator = term.at()
                    .blame(() -> Generator.resolve(call, false, resolver(items.size()))
                            .named(names));
            for (int i = 0; i < generator.columns().size(); i++) {
                ColumnRef column = generator.defer(i, deferrals);
                items.add(new Item(new Term.Aliased(new Term.Typed(column, term.at()), column.name())));
            }
        } else if (names.size() > 1) {
            throw term.at()
                    .error(
                            "MULTI_ALIAS_WITHOUT_GENERATOR",
                            "Only a generator, such as explode, can have several names.");
        } else {
            items.add(new Item(term));
        }
    }

    int size() {
        return items.size();
    }

    Position at(int index) {
        return items.get(index).term.at();
    }

    Expression value(int index) {
        Item item = items.get(index);
        if (item.value == null) {
            item.value = resolver(index).resolve(item.term);
            item.attribute = attribute(item.term, item.value);
        }
        return item.value;
    }

    List<Attribute> attributes() {
        return IntStream.range(0, size()).mapToObj(this::attribute).toList();
    }

    private Attribute attribute(int index) {
        Expression unused = value(index);
        return requireNonNull(items.get(index).attribute);
    }

    private Attribute attribute(Term term, Expression value) {
        if (!(term instanceof Term.Aliased)
                && value instanceof ColumnRef column
                && column.index() >= 0
                && column.index() < input.size()) {
            return input.attributes().get(column.index()).named(column.name());
        }
        // The cast of a column keeps its name, but that of a field does not. Nor is current_date a column's name.
        Term named = term instanceof Term.Cast cast
                        && value instanceof Cast converted
                        && converted.input() instanceof ColumnRef
                ? cast.input()
                : term;
        boolean isCall = named instanceof Term.Name
                && value instanceof Call call
                && call.arguments().isEmpty();
        String name = isCall ? null : TermResolver.ownName(named);
        return new Attribute(name != null ? name : value.sql());
    }

    private TermResolver resolver(int index) {
        Lookup lookup = (name, insideAggregate) -> {
            Expression found = column(name);
            return found != null ? found : alias(name, index);
        };
        return new TermResolver(environment, scope, deferrals, lookup, windows);
    }

    /** A column of the input, or the time window that this {@code SELECT} makes of it. */
    @Nullable
    Expression column(Term.Name name) {
        Expression found = scope.find(name);
        if (found != null) {
            return found;
        }
        for (ColumnRef window : deferrals.all(Deferred.Timed.class)) {
            if (window.name().equalsIgnoreCase(name.parts().get(0))) {
                return scope.fields(window, name, 1);
            }
        }
        return null;
    }

    /** The item among the first {@code count} that has this alias, or null. */
    @Nullable
    Expression alias(Term.Name name, int count) {
        List<Integer> found = IntStream.range(0, count)
                .filter(i -> items.get(i).term instanceof Term.Aliased aliased
                        && aliased.names().get(0).equalsIgnoreCase(name.parts().get(0)))
                .boxed()
                .toList();
        return single(found, name, count < size() ? "AMBIGUOUS_LATERAL_COLUMN_ALIAS" : "AMBIGUOUS_REFERENCE");
    }

    /** The item that has this name in the result, or null. */
    @Nullable
    Expression output(Term.Name name) {
        Set<Origin> seen = new HashSet<>();
        List<Integer> found = IntStream.range(0, size())
                .filter(i -> attribute(i).name().equalsIgnoreCase(name.parts().get(0))
                        && seen.add(attribute(i).origin()))
                .boxed()
                .toList();
        // In a.b, a table named a comes before an item of that name.
        Scope.Match qualified = name.parts().size() > 1 && !found.isEmpty() ? scope.match(name) : null;
        return qualified != null && qualified.parts() > 1 ? null : single(found, name, "AMBIGUOUS_REFERENCE");
    }

    private @Nullable Expression single(List<Integer> found, Term.Name name, String condition) {
        if (found.size() > 1) {
            throw new GyreException(
                    condition,
                    "%s is ambiguous: %d selected items have that name. Rename one."
                            .formatted(name.sql(), found.size()));
        }
        return found.isEmpty() ? null : scope.fields(reference(found.get(0)), name, 1);
    }

    /** An item's value for another expression to use, without computing it again. */
    Expression reference(int index) {
        Expression value = value(index);
        String name = attribute(index).name();
        if (value instanceof ColumnRef column) {
            return new ColumnRef(column.index(), name, column.type(), column.nullable());
        }
        if (value instanceof Literal) {
            return value;
        }
        ColumnRef shared = deferrals.add(new Deferred.Shared(value), name, value.type(), value.nullable());
        items.get(index).value = shared;
        return shared;
    }

    /** The item that a term means if it is a whole number, counting from 1; else -1. */
    int ordinal(Term term, String condition) {
        return ordinal(term, size(), condition);
    }

    static int ordinal(Term term, int columns, String condition) {
        if (!(term instanceof Term.Typed typed
                && typed.expression() instanceof Literal literal
                && literal.value() instanceof Integer position)) {
            return -1;
        }
        if (position < 1 || position > columns) {
            throw term.at()
                    .error(
                            condition,
                            "There is no column %d. Counting from 1, there are %d.".formatted(position, columns));
        }
        return position - 1;
    }
}
