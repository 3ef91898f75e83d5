package dev.gyre.engine.internal.dataflow;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.checkpoint.internal.state.StateStores;
import dev.gyre.engine.internal.dataflow.parallel.LaneHost;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.Memo;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A streaming query that has passed every check, ready to be made into a {@link Dataflow} any number of times. */
public interface PhysicalPlan {
    /** The streaming relations, each once however often it is read. {@link Dataflow#input} takes the same index. */
    List<Relation> streams();

    /**
     * The static side of each join, and then each resource of a function. {@link Dataflow#swap} takes the same index,
     * and must be called before any row.
     */
    List<StaticSide> staticSides();

    /** Why the first output cannot answer a row of this stream at once, or null if it can. */
    @Nullable
    String whyNotCallable(int stream);

    /** Whether the rows of this stream go nowhere but into tables of latest rows. */
    boolean feedsOnlyTables(int stream);

    /** What the start should warn of, such as state that can only grow. */
    List<String> warnings();

    /** The operators, their state, and where and why the query falls back to whole batches, as lines of text. */
    List<String> explain();

    /** What the state holds, to be kept with each epoch and given to {@link #changeFrom} at the next start. */
    byte[] describeState();

    /** Compares with the query that wrote a checkpoint. Throws, naming the difference, if the state cannot follow. */
    Change changeFrom(byte[] storedState);

    /** Compiles the operators over a store that is empty or restored. There is a consumer for each output. */
    Dataflow instantiate(StateStore state, RowContext context, List<Operator> outputs);

    /** The same over stores that any parallelism has left. All of a plan's dataflows run the same generated classes. */
    default Dataflow instantiate(StateStores state, RowContext context, List<Operator> outputs, LaneHost host) {
        return instantiate(state, context, outputs, host, Memo.NONE);
    }

    /** The same as a trial, or after one. */
    Dataflow instantiate(StateStores state, RowContext context, List<Operator> outputs, LaneHost host, Memo memo);

    /** A dataflow on one thread, whose output goes nowhere, and which keeps what is new to the state apart so that it can be filled. */
    WiredDataflow instantiateForHistory(StateStores state, RowContext context);

    /** Whether it has an operator, an aggregate or a frame that the query which wrote a checkpoint did not. */
    boolean addsTo(byte[] storedState);

    /** The event time of a stream's rows, as an expression over them, or null if the query does not tell. */
    @Nullable
    Expression eventTimeOf(int stream);

    /** This plan, to go on from a running one that reads the same streams: with their indexes, and with the classes that both need. */
    PhysicalPlan succeeding(PhysicalPlan running);

    /** The same plan with the same classes, to warm them up. It reads only the stand-ins, and calls no user's code. */
    PhysicalPlan rehearsal(StandIns standIns);

    boolean isRehearsal();

    /** The classes that its dataflows run, and that those who drive them should. */
    Copies copies();

    /**
     * What a rehearsal reads.
     *
     * @param streams one for each of the plan's
     * @param tables makes up the rows of a static side
     */
    record StandIns(List<Relation> streams, Function<StructType, Relation> tables) {}

    /** The number of keyed stages, which is 0 if no operator is split. */
    int lanes();

    /**
     * How a query differs from the one before it.
     *
     * @param changed whether any output may differ
     * @param shiftsOutput whether the change lies before a time window, a join of streams or a deduplication, so that
     *     an output may now have another cause and sinks can skip nothing
     * @param notes what the start should say, such as which aggregate begins empty
     */
    record Change(boolean changed, boolean shiftsOutput, List<String> notes) {
        /** What a note says of new state. */
        public static final String STARTS_EMPTY = "starts empty";

        /** The notes of a start that has history for what is new. */
        public List<String> notesWithHistory() {
            return notes.stream()
                    .map(note -> note.replace(STARTS_EMPTY, "starts with only the history"))
                    .toList();
        }
    }

    /** A batch query whose result a join looks rows up in, or a {@link StoredResource}. */
    interface StaticSide {
        /** The connector relations that it reads. */
        List<ConnectorRelation> relations();

        /** Those of the relations that functions read. */
        List<ConnectorRelation> resources();

        /** Runs it, on any thread. */
        StaticTable load(RelationReader reader);
    }
}
