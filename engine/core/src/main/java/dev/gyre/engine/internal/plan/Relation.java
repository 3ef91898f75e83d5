package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;

/** Where a scan's rows come from: an {@code Input}, a connector, or memory. */
public interface Relation {
    StructType schema();

    boolean streaming();

    /** What is read, fit to show, and the same after a restart. */
    String identity();
}
