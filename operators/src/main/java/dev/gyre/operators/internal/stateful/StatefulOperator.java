package dev.gyre.operators.internal.stateful;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.TimedOperator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator that remembers something between rows. Whatever a restart needs lies in the state store once
 * {@link #flushState} has returned. All methods run on the partition's thread.
 *
 * <p>{@link RowGuard} says what an operator owes to {@code onError}.
 */
public interface StatefulOperator extends Operator, TimedOperator, AutoCloseable {
    /** What takes the rows of each of its inputs. */
    default List<Operator> inputs() {
        return List.of(this);
    }

    /** The context's clock has moved. Only operators whose planning asked for ticks can rely on this. */
    default void onTick() {}

    /**
     * Takes the place of {@link #onBatchEnd} where, under the continuous trigger, Spark would run no batch: at a tick, at
     * the end of an epoch, and when a watermark moves that evicts nothing.
     */
    default void onBetweenBatches() {
        onBatchEnd();
    }

    /** Whether a micro-batch without data would do something although the watermark stands, as for a timer. */
    default boolean needsAnotherBatch() {
        return false;
    }

    /** Writes to the store whatever is cached outside it, in constant time. */
    default void flushState() {}

    /** A bounded step of housekeeping that changes no answer. Returns how much it did. */
    default int doWork() {
        return 0;
    }

    /**
     * Takes the state of its {@linkplain OperatorContext#partsToFill new parts} from a twin that has run over history. An operator that
     * keeps them in new tables need do nothing, since those are moved over whole.
     */
    default void fillFrom(StatefulOperator twin) {}

    /** The record that each row is looked up in first, if fetching it ahead may pay. */
    default @Nullable KeyedLookup lookup() {
        return null;
    }

    /** Null unless it can take rows in runs. */
    default @Nullable RunTaker runTaker() {
        return null;
    }

    /** The number of groups, keys or rows held, for progress. Asked once a batch or epoch. */
    long stateRows();

    /** How many of those rows were written so far, for progress. Only its growth counts. It is asked after {@link #stateRows}. */
    default long updatedRows() {
        return 0;
    }

    /** The same for the rows that were removed. */
    default long removedRows() {
        return 0;
    }

    /** The bytes held, for progress. Asked once a batch or epoch. */
    long stateBytes();

    /** Frees what the operator holds outside the store. */
    @Override
    default void close() {}
}
