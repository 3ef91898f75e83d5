package dev.gyre.engine.internal.planner;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.planner.join.JoinPlanning;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Step.Select;
import dev.gyre.operators.internal.codegen.Step.Where;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.stateless.Expansion;
import dev.gyre.operators.internal.stateless.Explode;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plans the steps that remember nothing, so that as few rows as possible are written between them. */
final class StatelessPlanning {
    private StatelessPlanning() {}

    /** One piece for the whole run of filters and projections that ends in this one. */
    static Piece fuse(Plan last, PlanningContext context, Predicate<Plan> shared) {
        if (last instanceof Project project && followsPairing(project, shared)) {
            return pairing(project.input(), project.expressions(), context);
        }
        Deque<Plan> run = new ArrayDeque<>();
        Plan input = last;
        do {
            run.addFirst(input);
            input = input.inputs().get(0);
        } while (!shared.test(input)
                && (input instanceof Filter || (input instanceof Project project && !followsPairing(project, shared))));
        run.removeIf(StatelessPlanning::onlyRenames);
        if (run.isEmpty()) {
            return new Piece.Merge(List.of(input));
        }
        StructType schema = input.schema();
        var steps = run.stream()
                .map(step -> step instanceof Filter filter
                        ? new Where(filter.condition())
                        : new Select(((Project) step).expressions()))
                .toList();
        return new Piece.Stateless(
                input,
                run.stream().map(StatelessPlanning::explain).collect(Collectors.joining(", then ")),
                (built, next) ->
                        built.compiler().fuse(schema, List.copyOf(steps)).create(built.rows(), next));
    }

    /** A join or a generator, which computes these columns straight from the two rows that it pairs. */
    static Piece pairing(Plan plan, List<Expression> columns, PlanningContext context) {
        if (plan instanceof Join join) {
            return JoinPlanning.plan(join, columns, context);
        }
        Generate generate = (Generate) plan;
        Explode.Spec spec = new Explode.Spec(
                generate.collection(),
                generate.kind() == Generate.Kind.POSEXPLODE,
                generate.kind() == Generate.Kind.INLINE,
                generate.outer(),
                new PairOutput.Shape(generate.input().schema(), generate.generated(), columns));
        return new Piece.Stateless(
                generate.input(),
                "Generate %s%s(%s), giving %s"
                        .formatted(
                                generate.kind().name().toLowerCase(Locale.ROOT),
                                generate.outer() ? "_outer" : "",
                                generate.collection().sql(),
                                Plans.sql(columns)),
                (built, next) -> built.own(Operator.class, Explode.class, spec, built, next));
    }

    static Piece expand(Expand expand) {
        return new Piece.Stateless(
                expand.input(),
                expand.projections().stream().map(Plans::sql).collect(Collectors.joining("), (", "Expand to (", ")")),
                (built, next) -> built.own(
                        Operator.class, Expansion.class, expand.input().schema(), expand.projections(), built, next));
    }

    private static boolean followsPairing(Project project, Predicate<Plan> shared) {
        Plan input = project.input();
        return (input instanceof Join || input instanceof Generate) && !shared.test(input);
    }

    /** Rows carry no names, so such a step has nothing to do. */
    private static boolean onlyRenames(Plan step) {
        return step instanceof Project project
                && project.expressions().size() == project.input().schema().size()
                && IntStream.range(0, project.expressions().size())
                        .allMatch(i -> project.expressions().get(i) instanceof ColumnRef column && column.index() == i);
    }

    private static String explain(Plan step) {
        return step instanceof Filter filter
                ? "Filter " + filter.condition().sql()
                : "Project " + Plans.sql(((Project) step).expressions());
    }
}
