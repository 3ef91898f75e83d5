package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.dataflow.Output;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.planner.check.StreamingChecks;
import dev.gyre.operators.internal.codegen.ClassCompiler;
import dev.gyre.operators.internal.codegen.Copies;
import java.util.List;

/** Turns the optimized plans of a streaming query into operators. {@link BatchRunner} does so for a batch. */
public final class Planner {
    private Planner() {}

    /** Throws if the query cannot run as a stream. Nothing is compiled or opened yet. */
    public static PhysicalPlan plan(List<Output> outputs, DataflowOptions options) {
        return plan(outputs, options, 1, Copies.NONE);
    }

    /** The same, with keyed operators split over so many stages, and perhaps with classes of its own. */
    public static PhysicalPlan plan(List<Output> outputs, DataflowOptions options, int parallelism, Copies copies) {
        for (Output output : outputs) {
            StreamingChecks.check(output.plan(), PlanningContext.ofStream(options, output.mode()));
        }
        Graph graph = Graph.of(outputs, options);
        return new StreamingPlan(graph, options, new Division(graph, parallelism), new ClassCompiler(copies), null);
    }
}
