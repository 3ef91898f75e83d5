package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.sql.JoinCriterion;
import dev.gyre.engine.internal.sql.Origin;
import dev.gyre.engine.internal.sql.Position;
import dev.gyre.engine.internal.sql.Query;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Analyses joins, among them the lateral ones whose right side is a generator or a subquery. */
record Joins(Environment environment) {
    Table analyze(Table left, Query.Joined joined) {
        if (!joined.lateral()) {
            return join(left, new Analyzer(environment).query(joined.right()), joined.kind(), joined.criterion());
        }
        if (joined.kind() != Join.Kind.INNER && joined.kind() != Join.Kind.LEFT) {
            throw new GyreException("INVALID_LATERAL_JOIN_TYPE", "A LATERAL join must be INNER, LEFT or CROSS.");
        }
        if (!(joined.criterion() instanceof JoinCriterion.On on)) {
            throw new GyreException(
                    "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "A LATERAL join needs ON, not USING or NATURAL.");
        }
        Query.Aliased alias = joined.right() instanceof Query.Aliased aliased
                ? aliased
                : new Query.Aliased(joined.right(), "", List.of(), Position.NONE);
        boolean always =
                on.condition() instanceof Term.Typed typed && typed.expression().equals(Literal.TRUE);
        if (alias.input() instanceof Query.Generated generated && (always || joined.kind() == Join.Kind.INNER)) {
            Query.Generated rows =
                    new Query.Generated(generated.call(), generated.outer() || joined.kind() == Join.Kind.LEFT);
            Table table = alias.at().blame(() -> generate(left, rows, alias.alias(), alias.columns()));
            return new Analyzer(environment).filter(table, on.condition());
        }
        return lateral(left, joined.right(), joined.kind(), on.condition());
    }

    /** Each row of the input with each of a table function's. */
    Table generate(Table input, Query.Generated generated, String alias, List<String> names) {
        Term.Call call = generated.call();
        List<String> qualifier = alias.isEmpty() ? List.of() : List.of(alias);
        if (call.name().equals("range")) {
            Table range = call.at().blame(() -> new Sources(environment).range(call));
            Table named = (names.isEmpty() ? range : range.renamed(names)).as(qualifier);
            return input.size() == 0 ? named : join(input, named, Join.Kind.INNER, JoinCriterion.CROSS);
        }
        if (!Generator.NAMES.contains(call.name())) {
            List<String> known =
                    Stream.concat(Generator.NAMES.stream(), Stream.of("range")).toList();
            throw call.at()
                    .error(
                            "UNRESOLVABLE_TABLE_VALUED_FUNCTION",
                            "No function named %s makes rows.%s"
                                    .formatted(call.name(), Names.suggest(call.name(), known)));
        }
        Deferrals deferrals = new Deferrals();
        TermResolver terms = new TermResolver(environment, Scope.of(input, environment.functions()), deferrals);
        Generator generator = Generator.resolve(call, generated.outer(), terms).named(names);
        deferrals.refuseAggregates(
                generator.collection(), "UNSUPPORTED_EXPR_FOR_OPERATOR", "FROM", "Compute it in a subquery.");
        Layers layers = new Layers(environment, deferrals, input.plan());
        List<Expression> columns = new ArrayList<>(PlanExpressions.columns(input.plan()));
        List<Attribute> attributes = new ArrayList<>(input.attributes());
        for (int i = 0; i < generator.columns().size(); i++) {
            columns.add(layers.lower(generator.defer(i, deferrals)));
            attributes.add(
                    new Attribute(generator.columns().field(i).name(), qualifier, Attribute.VISIBLE, new Origin()));
        }
        return Table.project(layers.plan(), columns, attributes);
    }

    private Table lateral(Table left, Query query, Join.Kind kind, Term condition) {
        Correlation row = new Correlation(Scope.of(left, environment.functions()));
        Table right = new Analyzer(environment.inside(row)).query(query).visible();
        Table pairs = pairs(left, right);
        Deferrals deferrals = new Deferrals();
        Expression on = condition(pairs, condition, deferrals);
        refuseDeferred(deferrals, condition);
        Decorrelator decorrelator = new Decorrelator(left.plan(), row.captured());
        List<Expression> columns = decorrelator.joinLaterally(right.plan(), kind, on, left.size());
        return Table.project(decorrelator.outerPlan(), columns, pairs.attributes());
    }

    Table join(Table leftInput, Table rightInput, Join.Kind kind, JoinCriterion criterion) {
        Table left = leftInput.within(Attribute.MERGED);
        Table right = rightInput.within(Attribute.MERGED);
        if (criterion instanceof JoinCriterion.On on) {
            return on(left, right, kind, on.condition());
        }
        if (criterion instanceof JoinCriterion.Using using) {
            return using.at().blame(() -> using(left, right, kind, using.columns()));
        }
        List<String> rightNames = visibleNames(right);
        return using(
                left,
                right,
                kind,
                visibleNames(left).stream()
                        .filter(name -> rightNames.stream().anyMatch(name::equalsIgnoreCase))
                        .toList());
    }

    private Table on(Table left, Table right, Join.Kind kind, Term condition) {
        Table pairs = pairs(left, right);
        Deferrals deferrals = new Deferrals();
        Expression resolved = condition(pairs, condition, deferrals);
        if (!deferrals.isEmpty() && kind == Join.Kind.INNER) {
            return new Analyzer(environment).filter(pairs, condition);
        }
        refuseDeferred(deferrals, condition);
        Plan plan = new Join(left.plan(), right.plan(), kind, resolved);
        return new Table(plan, pairs.attributes().subList(0, plan.schema().size()));
    }

    private Expression condition(Table pairs, Term condition, Deferrals deferrals) {
        return new TermResolver(environment, Scope.of(pairs, environment.functions()), deferrals)
                .condition(condition, "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE");
    }

    private static void refuseDeferred(Deferrals deferrals, Term condition) {
        if (!deferrals.isEmpty()) {
            throw condition
                    .at()
                    .error(
                            "UNSUPPORTED_EXPR_FOR_OPERATOR",
                            "The condition of this join cannot hold a subquery, an aggregate or a window. Compute it on one side first.");
        }
    }

    private static Table pairs(Table left, Table right) {
        List<Attribute> attributes = Stream.concat(left.attributes().stream(), right.attributes().stream())
                .map(attribute -> attribute.from(attribute.origin().joined()))
                .toList();
        return new Table(new Join(left.plan(), right.plan(), Join.Kind.INNER, Literal.TRUE), attributes);
    }

    /** The keys come first, once each. The keys that they stand for can still be named by their tables. */
    private Table using(Table left, Table right, Join.Kind kind, List<String> names) {
        Table pairs = pairs(left, right);
        List<Expression> pairColumns = PlanExpressions.columns(pairs.plan());
        List<Integer> leftKeys =
                names.stream().map(name -> key(left, name, "left")).toList();
        List<Integer> rightKeys = names.stream()
                .map(name -> left.size() + key(right, name, "right"))
                .toList();
        List<Expression> equalities = IntStream.range(0, names.size())
                .mapToObj(i -> environment
                        .functions()
                        .resolve("=", pairColumns.get(leftKeys.get(i)), pairColumns.get(rightKeys.get(i))))
                .toList();
        Plan join = new Join(left.plan(), right.plan(), kind, Expressions.and(equalities));
        List<Expression> joined = PlanExpressions.columns(join);
        List<Integer> shownKeys = kind == Join.Kind.RIGHT ? rightKeys : leftKeys;
        List<Expression> columns = new ArrayList<>();
        List<Attribute> attributes = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Attribute key = pairs.attributes().get(shownKeys.get(i));
            if (kind == Join.Kind.FULL) {
                columns.add(environment
                        .functions()
                        .resolve("coalesce", joined.get(leftKeys.get(i)), joined.get(rightKeys.get(i))));
                attributes.add(new Attribute(key.name()));
            } else {
                columns.add(joined.get(shownKeys.get(i)));
                attributes.add(key);
            }
        }
        for (int i = 0; i < joined.size(); i++) {
            if (kind == Join.Kind.FULL || !shownKeys.contains(i)) {
                Attribute attribute = pairs.attributes().get(i);
                columns.add(joined.get(i));
                attributes.add(
                        leftKeys.contains(i) || rightKeys.contains(i) ? attribute.at(Attribute.MERGED) : attribute);
            }
        }
        return Table.project(join, columns, attributes);
    }

    private int key(Table side, String name, String which) {
        Scope.Match match = Scope.of(side, environment.functions()).match(new Term.Name(name));
        if (match == null) {
            throw new GyreException(
                    "UNRESOLVED_USING_COLUMN_FOR_JOIN",
                    "The %s side of the join has no column named %s.%s"
                            .formatted(which, name, Names.suggest(name, visibleNames(side))));
        }
        return match.column().index();
    }

    private static List<String> visibleNames(Table table) {
        return table.attributes().stream()
                .filter(Attribute::visible)
                .map(Attribute::name)
                .toList();
    }
}
