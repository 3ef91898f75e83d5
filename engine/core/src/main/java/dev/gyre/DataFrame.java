package dev.gyre;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.session.Session;

/** A query, whether of a stream or of static data. It never changes: each method gives a new one. */
public final class DataFrame {
    private final Session session;
    private final Plan plan;

    DataFrame(Session session, Plan plan) {
        this.session = session;
        this.plan = plan;
    }

    public StructType schema() {
        return plan.schema();
    }

    public boolean isStreaming() {
        return plan.streaming();
    }

    /** Makes this query known to SQL by a name. */
    public void createOrReplaceTempView(String name) {
        session.catalog().replace(name, asStream -> plan);
    }

    Session session() {
        return session;
    }

    /** The optimized plan. */
    Plan plan() {
        return plan;
    }
}
