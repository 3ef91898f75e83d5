package dev.gyre.engine.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.gyre.engine.internal.dataflow.parallel.Pipeline;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which nodes of a graph are split by key, and in which section of the {@link Pipeline} each node lies. */
final class Division {
    private final Map<Node, Splitting> splittings = new HashMap<>();
    private final Map<Node, Integer> sections = new HashMap<>();
    private final int lanes;
    private int splitNodes;

    Division(Graph graph, int parallelism) {
        Set<Node> beforeWatermark = beforeWatermark(graph);
        for (Node node : graph.nodes()) {
            if (parallelism > 1 && node.piece() instanceof Step step) {
                splittings.put(node, splitting(node, step, beforeWatermark.contains(node)));
            }
            int latestInput =
                    node.inputs().stream().mapToInt(this::outputSection).max().orElse(0);
            sections.put(node, byKey(node) == null ? latestInput : splitNodes++);
        }
        lanes = splitNodes == 0 ? 0 : parallelism;
    }

    private static Set<Node> beforeWatermark(Graph graph) {
        Set<Node> found = new HashSet<>();
        for (int index = graph.nodes().size() - 1; index >= 0; index--) {
            Node node = graph.nodes().get(index);
            if (node.piece() instanceof Piece.Watch || found.contains(node)) {
                found.addAll(node.inputs());
            }
        }
        return found;
    }

    private static Splitting splitting(Node node, Step step, boolean beforeWatermark) {
        if (step.splitting() instanceof Splitting.Whole) {
            return step.splitting();
        }
        if (beforeWatermark) {
            return new Splitting.Whole("a watermark is taken from its output");
        }
        return isDeterministic(node.plan(), step.inputs())
                ? step.splitting()
                : new Splitting.Whole("it calls a function that is not deterministic");
    }

    /** Looks at a plan and at the steps below it that its operator has absorbed. */
    private static boolean isDeterministic(Plan plan, List<Plan> inputs) {
        return inputs.contains(plan)
                || (PlanExpressions.of(plan).stream().allMatch(Expressions::isDeterministic)
                        && plan.inputs().stream().allMatch(input -> isDeterministic(input, inputs)));
    }

    /** The number of keyed stages, which is 0 if nothing is split. */
    int lanes() {
        return lanes;
    }

    int splitNodes() {
        return splitNodes;
    }

    /** Null unless the node is split. */
    Splitting.@Nullable ByKey byKey(Node node) {
        return splittings.get(node) instanceof Splitting.ByKey byKey ? byKey : null;
    }

    /** Where the node takes its rows. */
    int section(Node node) {
        return requireNonNull(sections.get(node));
    }

    /** Where the node's own rows come out. */
    int outputSection(Node node) {
        return section(node) + (byKey(node) == null ? 0 : 1);
    }

    /** A line for {@code explain}, if parallelism was asked for and bears on the node. */
    Optional<String> explain(Node node) {
        return Optional.ofNullable(splittings.get(node))
                .map(splitting -> splitting instanceof Splitting.Whole whole
                        ? "not split: runs on one stage, as " + whole.reason()
                        : "split by key over %d stages".formatted(lanes));
    }
}
