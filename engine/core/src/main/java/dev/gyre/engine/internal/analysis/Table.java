package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.LocalRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.sql.Origin;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A plan, with the way to name each of its columns. It may carry columns that its users do not see, for the clauses
 * that can still ask for them; the optimizer removes those that nothing did.
 */
public record Table(Plan plan, List<Attribute> attributes) {
    static final Table ONE_EMPTY_ROW =
            of(new Scan(new LocalRelation(new StructType(), List.of(Values.row(new StructType(), List.of())))));

    public Table {
        attributes = List.copyOf(attributes);
    }

    public static Table of(Plan plan) {
        return new Table(
                plan, plan.schema().fieldNames().stream().map(Attribute::new).toList());
    }

    /** A column for each expression over a plan. */
    static Table project(Plan input, List<Expression> expressions, List<Attribute> attributes) {
        return new Table(
                new Project(
                        input,
                        expressions,
                        attributes.stream().map(Attribute::name).toList()),
                attributes);
    }

    /** Without the columns that users do not see. */
    public Table visible() {
        return within(Attribute.VISIBLE);
    }

    Table within(int distance) {
        return select(IntStream.range(0, size())
                .filter(i -> attributes.get(i).distance() <= distance)
                .boxed()
                .toList());
    }

    Table select(List<Integer> positions) {
        return new Table(
                PlanExpressions.select(plan, positions),
                positions.stream().map(attributes::get).toList());
    }

    /** Other rows of the same columns. */
    public Table with(Plan rows) {
        return new Table(rows, attributes);
    }

    /** The visible columns, under the name of a table. */
    public Table as(List<String> qualifier) {
        Table visible = visible();
        return new Table(
                visible.plan,
                visible.attributes.stream()
                        .map(column -> new Attribute(column.name(), qualifier, Attribute.VISIBLE, column.origin()))
                        .toList());
    }

    /** The visible columns under new names, one for each. */
    public Table renamed(List<String> names) {
        Plan visible = visible().plan;
        if (names.size() != visible.schema().size()) {
            throw new GyreException(
                    "ASSIGNMENT_ARITY_MISMATCH",
                    "There are %d names for the %d columns %s. Give one for each."
                            .formatted(
                                    names.size(),
                                    visible.schema().size(),
                                    visible.schema().fieldNames()));
        }
        return project(
                visible,
                PlanExpressions.columns(visible),
                names.stream().map(Attribute::new).toList());
    }

    /** The same table as a DataFrame of its own, whose columns can be told from those that it was made from. */
    public Table successor() {
        IdentityHashMap<Origin, Origin> next = new IdentityHashMap<>();
        return new Table(
                plan,
                attributes.stream()
                        .map(column -> column.from(next.computeIfAbsent(column.origin(), Origin::next)))
                        .toList());
    }

    /** Makes the columns that an earlier analysis also had the same columns, so that references to those find them. */
    public Table inPlaceOf(Table earlier) {
        List<Attribute> unmatched = new ArrayList<>(earlier.attributes);
        List<Attribute> renewed = new ArrayList<>();
        for (Attribute column : attributes) {
            Optional<Attribute> same = unmatched.stream()
                    .filter(old -> column.from(old.origin()).equals(old))
                    .findFirst();
            same.ifPresent(unmatched::remove);
            renewed.add(same.orElse(column));
        }
        return new Table(plan, renewed);
    }

    int size() {
        return attributes.size();
    }
}
