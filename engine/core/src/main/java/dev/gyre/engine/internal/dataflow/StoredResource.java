package dev.gyre.engine.internal.dataflow;

import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.operators.internal.Resource;

/**
 * A resource that is read as a static relation. A query therefore treats it as it does a join's table: it keeps a copy
 * in the checkpoint, looks for new versions, and journals each swap.
 */
public interface StoredResource<T> extends Resource<T> {
    ConnectorRelation relation();

    /** Builds the version that the reader has, on any thread. Throws if it does not suit the calls. */
    T load(RelationReader reader);

    @Override
    default T load() {
        return load(RelationReader.CURRENT);
    }
}
