package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Deduplicate;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.ProcessWithState;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.plan.SessionWindow;
import dev.gyre.engine.internal.plan.Sort;
import dev.gyre.engine.internal.plan.Take;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.engine.internal.plan.Union;
import dev.gyre.engine.internal.plan.Watermark;
import dev.gyre.engine.internal.planner.aggregate.AggregatePlanning;
import dev.gyre.engine.internal.planner.over.OverPlanning;
import dev.gyre.engine.internal.planner.over.ProcessStep;
import java.util.function.Predicate;

/** Chooses the piece that computes a step of a plan, for a stream or a batch. */
final class Steps {
    private Steps() {}

    /** The piece may absorb steps below this one, but for fusion none that {@code shared} holds for. */
    static Piece plan(Plan plan, PlanningContext context, Predicate<Plan> shared) {
        if (plan instanceof Scan scan) {
            return new Piece.Entry(scan.relation());
        }
        if (plan instanceof Union union) {
            return new Piece.Merge(union.inputs());
        }
        if (plan instanceof Watermark watermark) {
            return new Piece.Watch(watermark);
        }
        if (plan instanceof Project || plan instanceof Filter) {
            return StatelessPlanning.fuse(plan, context, shared);
        }
        if (plan instanceof Join || plan instanceof Generate) {
            return StatelessPlanning.pairing(plan, PlanExpressions.columns(plan), context);
        }
        if (plan instanceof Expand expand) {
            return StatelessPlanning.expand(expand);
        }
        if (plan instanceof Deduplicate deduplicate) {
            return DeduplicationStep.plan(deduplicate, context);
        }
        if (plan instanceof Over over) {
            return OverPlanning.plan(over, context);
        }
        if (plan instanceof ProcessWithState process) {
            return ProcessStep.plan(process, context);
        }
        if (plan instanceof Sort sort) {
            return new SortStep(sort, Long.MAX_VALUE);
        }
        if (plan instanceof Take take) {
            return LimitStep.plan(take, context);
        }
        if (plan instanceof Aggregate aggregate) {
            return AggregatePlanning.plan(aggregate, context);
        }
        if (plan instanceof TimeWindow window) {
            return AggregatePlanning.plan(window, context);
        }
        if (plan instanceof SessionWindow window) {
            return AggregatePlanning.plan(window);
        }
        throw new IllegalArgumentException(
                "No operator computes " + plan.getClass().getSimpleName());
    }
}
