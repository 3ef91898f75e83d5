package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import java.util.List;

/** All rows and columns of a relation. */
public record Scan(Relation relation) implements Plan {
    @Override
    public StructType schema() {
        return relation.schema();
    }

    @Override
    public List<Plan> inputs() {
        return List.of();
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return this;
    }

    @Override
    public boolean streaming() {
        return relation.streaming();
    }
}
