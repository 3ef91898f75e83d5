package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.state.StateSnapshot;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.Lookaheads;
import dev.gyre.engine.internal.dataflow.RowEnd;
import dev.gyre.engine.internal.dataflow.parallel.ParallelDataflow;
import dev.gyre.engine.internal.runtime.call.Idempotency;
import dev.gyre.engine.internal.runtime.call.KeptReplies;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import dev.gyre.engine.internal.runtime.table.StaticTables;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Applies a query's events, in order, to its dataflow. The ring and a replay both end here, and nothing else reaches
 * the operators, which is what makes a replay give the same output. One thread at a time.
 */
public final class EventProcessor implements Rejections.Origin {
    private static final int NO_STREAM = -1;
    private static final int ROUNDS_TO_COMPILE = 400;

    /** Hears, on the stage, of the bounds of batches and epochs. */
    public interface Listener {
        void onBatchBegun();

        void onBarrier();

        void onCut(Cut cut);
    }

    /** What a processor drives. */
    public record Parts(
            Dataflow dataflow,
            Copies copies,
            RowContext context,
            StateStore state,
            Outputs outputs,
            Rejections rejections,
            StaticTables tables) {}

    private final Copies copies;
    private final RowContext context;
    private final StateStore state;

    private final Outputs outputs;
    private final Rejections rejections;
    private final StaticTables tables;
    private final Inlet[] streams;
    private final boolean continuous;
    private final boolean checkpointed;
    private final Listener listener;
    private final SpecialRows special;
    private final AtomicLong nextPosition;
    private Dataflow dataflow;
    private volatile @Nullable Successor successor;
    private long nextBatchId;
    private long clockMicros;
    private @Nullable RowEnd rowEnd;
    private boolean inBatch;

    private int streamAtHand = NO_STREAM;

    public EventProcessor(
            Parts parts,
            List<StreamInfo> streams,
            Bookmark from,
            boolean continuous,
            boolean checkpointed,
            Listener listener) {
        dataflow = parts.dataflow;
        copies = parts.copies;
        context = parts.context;
        state = parts.state;

        outputs = parts.outputs;
        rejections = parts.rejections;
        tables = parts.tables;
        this.streams = IntStream.range(0, streams.size())
                .mapToObj(i -> new Inlet(
                        i, streams.get(i), new SplitLedger(streams.get(i), parts.state, from), parts.dataflow))
                .toArray(Inlet[]::new);
        this.continuous = continuous;
        this.checkpointed = checkpointed;
        rowEnd = continuous ? dataflow.rowEnd() : null;
        this.listener = listener;
        special = new SpecialRows(outputs, rejections, from.senders());
        nextPosition = new AtomicLong(from.nextPosition());
        nextBatchId = from.nextBatchId();
        clockMicros = from.clockMicros();
        context.tick(clockMicros);

        rejections.follow(this);
    }

    /** Before the first event: takes note of what a stream's source can tell of its records. */
    public void follow(int stream, Source source) {
        ledger(stream)
                .follow(source.positionColumn(), checkpointed && source.replayable() && source.positionColumn() < 0);
        if (continuous && source.partitioned()) {
            streams[stream].splitByPartition(dataflow);
        }
    }

    /** The events that follow are of this generation, which may be one that went on from its errors. */
    public void beginGeneration(long number, boolean excused) {
        outputs.beginGeneration(number);
        rejections.excuseGeneration(excused);
    }

    /** The calls that follow are told from their retries in this way. */
    public void guardCalls(Idempotency idempotency) {
        for (Inlet stream : streams) {
            stream.replies = idempotency.covers(stream.info.schema())
                    ? new KeptReplies(idempotency, stream.info, state, context, rejections.settings())
                    : null;
        }
    }

    /** Whether a row may be kept from the operators, which is not known before its turn. */
    boolean mayPassOver(Entry row) {
        return Events.has(row, Events.CALL) && streams[Events.stream(row)].replies != null;
    }

    /** Applies any event but a row. */
    public void onControl(Entry event) {
        advance(1);
        switch (Events.kind(event)) {
            case Entry.VOID -> {}
            case Events.TICK -> onTick(Events.number(event, 0));
            case Events.RESUME -> onResume(Events.number(event, 0));
            case Events.BARRIER -> onBarrier(event);
            case Events.SPLIT -> ledger(Events.stream(event)).begin(Events.split(event));
            case Events.SPLIT_END -> ledger(Events.stream(event)).end();
            case Events.POSITION -> ledger(Events.stream(event)).note(Events.split(event));
            case Events.COLUMNS -> ledger(Events.stream(event)).lack(event.toBytes());
            case Events.BAD_RECORD -> onBadRecord(event);
            case Events.SWAP -> tables.swap(event, dataflow);
            default -> throw new IllegalStateException("An event has the unknown tag " + event.tag());
        }
    }

    /**
     * Gives a row its own effects, and returns its first error if the query goes on from that. {@link #endRow} must
     * follow. A caller's mailbox is given the first result's rows.
     */
    public @Nullable GyreException onRow(Entry event, @Nullable Mailbox caller) {
        Inlet stream = streams[Events.stream(event)];
        beginRow(stream);
        beginBatch();

        stream.view(event);
        if (Events.has(event, Events.CALL) || Events.isCounted(event) || event.mark() != 0) {
            return special.onRow(event, stream, caller);
        }
        stream.input.onRow(stream.row);
        return rejections.endRow();
    }

    /** What runs this {@linkplain Events#isUnwatchedRow unwatched row}, and those of its stream that follow. */
    RowRunner runnerOf(Entry row) {
        beginBatch();
        return streams[Events.stream(row)].runner(this, copies, rowEnd);
    }

    void count(Entry row, Inlet stream) {
        special.count(row, stream);
    }

    void beginRow(Inlet stream) {
        pass(stream, 1);
        streamAtHand = stream.index;
    }

    /** Goes to the last of so many rows. */
    void pass(Inlet stream, int rows) {
        advance(rows);
        stream.rows += rows;
    }

    @Nullable
    GyreException takeFailure() {
        return rejections.endRow();
    }

    Lookaheads lookaheads() {
        return dataflow.lookaheads();
    }

    int columns(int stream) {
        return streams[stream].row.size();
    }

    /** Fetches the state of a row that is next and has no others behind it. */
    void fetchAlone(Entry event) {
        Inlet stream = streams[Events.stream(event)];
        if (stream.overlaps) {
            dataflow.lookaheads().fetchAlone(stream.index, stream.view(event));
        }
    }

    /** Shows the operators a row that is yet to come. */
    void note(Entry event, Lookaheads lookaheads) {
        lookaheads.note(Events.stream(event), rowOf(event));
    }

    /** A view of a row that is yet to come, valid until the next event is applied. */
    BinaryRow rowOf(Entry event) {
        return streams[Events.stream(event)].view(event);
    }

    /** Null unless the dataflow can start on rows before they are applied. */
    @Nullable
    Vanguard vanguard(Stage.Wiring wiring) {
        return dataflow instanceof ParallelDataflow ? new Vanguard(wiring, this) : null;
    }

    /** The one that runs now. */
    public Dataflow dataflow() {
        return dataflow;
    }

    boolean inBatch() {
        return inBatch;
    }

    /** What to note on a row that has just failed: one more than the number of its outputs. */
    int failureMark() {
        return Math.min(outputs.emitted(), Entry.MAX_MARK - 1) + 1;
    }

    boolean rowWasLate() {
        return context.late();
    }

    /** Emits what the row has released by moving the watermark. */
    public void endRow() {
        leaveRow();
        if (!special.takePassedOver() && rowEnd != null) {
            rowEnd.run();
        }
    }

    void leaveRow() {
        streamAtHand = NO_STREAM;
    }

    private void advance(int events) {
        long position = nextPosition.getPlain() + events - 1;
        nextPosition.setOpaque(position + 1);
        context.moveTo(position);
        outputs.moveTo(position);
    }

    private void onResume(long nowMicros) {
        clockMicros = Math.max(clockMicros, nowMicros);
        context.tick(clockMicros);
        dataflow.onResume();
    }

    private void onTick(long nowMicros) {
        clockMicros = Math.max(clockMicros, nowMicros);
        if (continuous) {
            showClock();
        }
    }

    /** A micro-batch keeps the time at which it began. */
    private void beginBatch() {
        if (!inBatch) {
            inBatch = true;
            listener.onBatchBegun();
            if (!continuous) {
                showClock();
            }
        }
    }

    private void showClock() {
        context.tick(clockMicros);
        dataflow.onTick();
    }

    private void onBadRecord(Entry event) {
        beginBatch();
        ledger(Events.stream(event)).countBadRecord();
        rejections.onBadRecord(Events.badRecord(event));
    }

    /** Rows wait for this, and it runs so seldom that each call in it misses the cache. So it makes as few as it can. */
    private void onBarrier(Entry event) {
        listener.onBarrier();
        long epoch = Events.number(event, 0);
        Cut.Batch batch = inBatch || outputs.anyInBatch() || Events.has(event, Events.FORCED) ? endBatch() : null;
        dataflow.flushState();
        if (Events.has(event, Events.REPLACING)) {
            handOver();
        }
        outputs.endEpoch(epoch);
        Bookmark bookmark = bookmark(Events.has(event, Events.LAST));
        List<StateSnapshot> snapshot = checkpointed ? dataflow.snapshot() : List.of();
        listener.onCut(
                new Cut(epoch, snapshot, bookmark, tables.takeAttachments(), batch, dataflow.needsAnotherBatch()));
    }

    /** Any thread may say who takes over at the next barrier that is marked for it. In a replay nobody does. */
    public void expect(Successor next) {
        successor = next;
    }

    private void handOver() {
        Successor expected = successor;
        successor = null;
        Dataflow next = expected == null ? null : expected.takeOver(dataflow);
        if (next != null) {
            dataflow = next;
            rowEnd = continuous ? next.rowEnd() : null;
            for (Inlet stream : streams) {
                stream.connect(next);
            }
            next.onResume();
            next.flushState();
        }
    }

    /** Between two epochs: does what a barrier can do without effect, so often that the JIT compiles it. Real ones would take minutes to. */
    public void practiseBarriers() {
        boolean endsNothing = !inBatch && !dataflow.emitsPerEpoch() && !dataflow.needsTicks();
        for (int round = 0; round < ROUNDS_TO_COMPILE; round++) {
            if (endsNothing) {
                dataflow.endBatch();
                report(nextBatchId, new long[0]);
            }
            dataflow.flushState();
            dataflow.needsAnotherBatch();
            bookmark(false);
            CloseHelper.closeAll(dataflow.snapshot());
        }
    }

    private Bookmark bookmark(boolean last) {
        List<Bookmark.OpenSplit> openSplits = new ArrayList<>();
        for (Inlet stream : streams) {
            Bookmark.OpenSplit open = stream.ledger.openSplit();
            if (open != null) {
                openSplits.add(open);
            }
        }
        return new Bookmark(
                outputs.generation(),
                nextPosition.getPlain(),
                last,
                continuous,
                nextBatchId,
                clockMicros,
                senders(),
                openSplits,
                tables.versions());
    }

    private Cut.Batch endBatch() {
        beginBatch();
        dataflow.endBatch();
        inBatch = false;
        long id = nextBatchId++;
        return report(id, outputs.endBatch(id));
    }

    private Cut.Batch report(long id, long[] outputRows) {
        long[] inputRows = new long[streams.length];
        @Nullable Split[] lastSplits = new Split[streams.length];
        for (int i = 0; i < streams.length; i++) {
            inputRows[i] = streams[i].takeRows();
            lastSplits[i] = streams[i].ledger.last();
        }
        return new Cut.Batch(
                id,
                inputRows,
                lastSplits,
                outputRows,
                rejections.takeFailedRows(),
                dataflow.watermarkMicros(),
                dataflow.takeEventTimes(),
                dataflow.slowestStream(),
                dataflow);
    }

    /** Any thread may ask. */
    boolean sinkIsBehind() {
        return outputs.sinkIsBehind();
    }

    /** No more events are waiting. */
    public void flush() {
        outputs.flush();
    }

    /** A step of housekeeping. */
    public int doWork() {
        return dataflow.doWork();
    }

    /** Any thread may ask. */
    public long nextPosition() {
        return nextPosition.getOpaque();
    }

    public SplitLedger ledger(int stream) {
        return streams[stream].ledger;
    }

    /** The last sequence of a named sender, or 0. */
    public long lastSequence(long sender) {
        return special.lastSequence(sender);
    }

    public Map<Long, Long> senders() {
        return special.senders();
    }

    @Override
    public String place() {
        String position = "position " + context.position();
        return streamAtHand == NO_STREAM ? position + " of the query's input" : streams[streamAtHand].place(position);
    }

    @Override
    public @Nullable RowView inputRow() {
        return streamAtHand == NO_STREAM
                ? null
                : new RowView(streams[streamAtHand].info.schema(), streams[streamAtHand].row);
    }
}
