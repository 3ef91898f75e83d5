package dev.gyre.engine.internal.planner;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Scan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Makes equal parts of plans the same object, so that they are computed once and compare in constant time. */
public final class SharedPlans {
    private final IdentityHashMap<Plan, Plan> visited = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Plan> standIns = new IdentityHashMap<>();
    private final IdentityHashMap<Plan, Integer> readers = new IdentityHashMap<>();
    private final Map<Plan, Plan> byShape = new HashMap<>();

    /** Adds an output's plan, and gives its shared form. */
    public Plan add(Plan output) {
        Plan shared = share(output);
        readers.merge(shared, 1, Integer::sum);
        return shared;
    }

    /** Whether more than one step or output reads this part. */
    boolean isShared(Plan plan) {
        return readers.getOrDefault(plan, 0) > 1;
    }

    private Plan share(Plan plan) {
        Plan shared = visited.get(plan);
        if (shared == null) {
            List<Plan> inputs = plan.inputs().stream().map(this::share).toList();
            Plan shape = plan.withInputs(inputs.stream().map(standIns::get).toList());
            shared = byShape.computeIfAbsent(shape, _ignored -> register(plan.withInputs(inputs)));
            visited.put(plan, shared);
        }
        return shared;
    }

    private Plan register(Plan plan) {
        standIns.put(plan, new Scan(new StandIn(plan.schema(), plan.streaming(), "part " + standIns.size())));
        plan.inputs().forEach(input -> readers.merge(input, 1, Integer::sum));
        return plan;
    }

    /** Takes the place of an input while a step is compared, so that no comparison walks a whole plan. */
    private record StandIn(StructType schema, boolean streaming, String identity) implements Relation {}
}
