package dev.gyre;

import dev.gyre.api.Row;
import org.jspecify.annotations.Nullable;

/** A {@code foreach} sink that is opened before the first row of each batch or epoch, and closed after the last. */
public abstract class ForeachWriter {
    /** Says whether to take the batch's rows. There is one partition, 0. A batch that is repeated has the same id. */
    public abstract boolean open(long partitionId, long epochId);

    /** Takes a row that is valid only during the call. */
    public abstract void process(Row row);

    /** Follows every {@link #open}, with the query's failure if that is what ended the batch. */
    public abstract void close(@Nullable Throwable errorOrNull);
}
