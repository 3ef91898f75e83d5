package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.dataflow.StaticTable;
import dev.gyre.engine.internal.dataflow.StoredResource;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.operators.internal.Resources;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.function.MethodCall;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A resource of a streaming query's functions, which the runtime swaps as it does the table of a join. */
record ResourceSide(StoredResource<?> resource) implements PhysicalPlan.StaticSide {
    /** The resources that these steps read, each once. */
    static List<ResourceSide> of(Stream<Plan> steps) {
        Set<ResourceSide> found = new LinkedHashSet<>();
        steps.flatMap(step -> PlanExpressions.of(step).stream())
                .forEach(expression -> Expressions.walk(expression, node -> collect(node, found)));
        return List.copyOf(found);
    }

    private static void collect(Expression node, Set<ResourceSide> found) {
        if (node instanceof Call call && call.implementation() instanceof MethodCall method) {
            for (Object attachment : method.attachments()) {
                if (attachment instanceof StoredResource<?> resource) {
                    found.add(new ResourceSide(resource));
                }
            }
        }
    }

    @Override
    public List<ConnectorRelation> relations() {
        return resources();
    }

    @Override
    public List<ConnectorRelation> resources() {
        return List.of(resource.relation());
    }

    @Override
    public StaticTable load(RelationReader reader) {
        return new Version(resource.load(reader));
    }

    /** What puts each version where the calls of one dataflow find it. */
    Consumer<StaticTable> slotIn(Resources resources) {
        return table -> resources.slot(resource).set(((Version) table).value);
    }

    /** Other queries may share the value, so it is left to the garbage collector. */
    private record Version(Object value) implements StaticTable {
        @Override
        public void close() {}
    }
}
