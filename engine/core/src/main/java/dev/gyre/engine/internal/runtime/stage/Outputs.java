package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.api.StructType;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import dev.gyre.engine.internal.runtime.sink.Numbering;
import dev.gyre.engine.internal.runtime.sink.Outlet;
import dev.gyre.engine.internal.runtime.sink.PipeOutlet;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers a query's output by its cause, and passes it to the outlets and to the caller that waits for it. */
public final class Outputs {
    private static final int UNLIMITED = Integer.MAX_VALUE;

    private static final Template<Operator> PORT = new Template<>(MethodHandles.lookup(), Operator.class, Port.class);

    private final Tally[] tallies;
    private final PipeOutlet[] pipes;
    private final List<Operator> results;
    private StructType replySchema;
    private long generation;
    private long position;
    private @Nullable Mailbox caller;
    private int emitted;
    private int allowed = UNLIMITED;

    /** The first outlets are those of the query's results. One more may follow, for the dead letters. */
    public Outputs(List<Outlet> outlets, int results, StructType replySchema, Copies copies) {
        this.replySchema = replySchema;
        tallies = outlets.stream().map(Tally::new).toArray(Tally[]::new);
        pipes = outlets.stream().filter(PipeOutlet.class::isInstance).toArray(PipeOutlet[]::new);
        this.results = IntStream.range(0, results)
                .mapToObj(i -> copies.create(PORT, "output " + i, this, tallies[i], i == 0))
                .toList();
    }

    /** Where the dataflow sends each result. */
    public List<Operator> results() {
        return results;
    }

    /** The results have these columns from now on. */
    public void reshape(List<StructType> schemas) {
        replySchema = schemas.get(0);
        for (int i = 0; i < results.size(); i++) {
            tallies[i].outlet.reshape(schemas.get(i));
        }
    }

    StructType replySchema() {
        return replySchema;
    }

    void beginGeneration(long number) {
        generation = number;
    }

    long generation() {
        return generation;
    }

    void moveTo(long newPosition) {
        position = newPosition;
        emitted = 0;
    }

    /** Also gives the first result's rows to this caller, or with null to none. */
    void answer(@Nullable Mailbox mailbox) {
        caller = mailbox;
    }

    /** Drops all of this cause's results after the first so many. */
    void allowOnly(int rows) {
        allowed = rows;
    }

    void allowAll() {
        allowed = UNLIMITED;
    }

    /** The results of this cause so far. */
    int emitted() {
        return emitted;
    }

    /** Counts a result, and tells whether it is to be passed on. */
    boolean admit() {
        return emitted++ < allowed || allowed == UNLIMITED;
    }

    void reply(BinaryRow row) {
        if (caller != null) {
            caller.describe(replySchema);
            caller.rows().add(row);
        }
    }

    /** The number of an outlet's next row. */
    Numbering number(Tally tally) {
        tally.rows++;
        tally.number.next(generation, position);
        return tally.number;
    }

    void deadLetter(BinaryRow letter) {
        Tally letters = tallies[results.size()];
        letters.outlet.write(letter, number(letters));
    }

    void flush() {
        for (PipeOutlet pipe : pipes) {
            pipe.flush();
        }
    }

    boolean sinkIsBehind() {
        for (PipeOutlet pipe : pipes) {
            if (pipe.nearlyFull()) {
                return true;
            }
        }
        return false;
    }

    boolean anyInBatch() {
        for (Tally tally : tallies) {
            if (tally.rows > 0) {
                return true;
            }
        }
        return false;
    }

    /** Gives each outlet's number of rows in the batch. */
    long[] endBatch(long batchId) {
        long[] counts = new long[tallies.length];
        for (int i = 0; i < tallies.length; i++) {
            tallies[i].outlet.endBatch(batchId);
            counts[i] = tallies[i].rows;
            tallies[i].rows = 0;
        }
        return counts;
    }

    void endEpoch(long epoch) {
        for (Tally tally : tallies) {
            tally.outlet.endEpoch(epoch);
        }
    }

    public void close(@Nullable Throwable failure) {
        for (Tally tally : tallies) {
            tally.outlet.close(failure);
        }
    }

    /** What one outlet has been given. */
    static final class Tally {
        final Outlet outlet;
        private final Numbering number = new Numbering();
        private long rows;

        Tally(Outlet outlet) {
            this.outlet = outlet;
        }
    }
}
