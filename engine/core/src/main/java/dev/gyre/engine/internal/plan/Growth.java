package dev.gyre.engine.internal.plan;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Tells the plans whose columns may change while they run. */
public final class Growth {
    private Growth() {}

    public static boolean isPossible(Plan plan) {
        Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Plan> left = new ArrayDeque<>(List.of(plan));
        while (!left.isEmpty()) {
            Plan next = left.pop();
            if (next instanceof Scan scan
                    && scan.relation() instanceof ConnectorRelation source
                    && source.streaming()
                    && source.newSource().mayGrow()) {
                return true;
            }
            next.inputs().stream().filter(seen::add).forEach(left::push);
        }
        return false;
    }
}
