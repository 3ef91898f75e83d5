package dev.gyre.engine.internal.runtime;

import com.lmax.disruptor.Sequence;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.RingFile;
import dev.gyre.checkpoint.internal.journal.Slots;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.agent.WaitStrategy;
import dev.gyre.engine.internal.runtime.recovery.CheckpointFolder;
import dev.gyre.engine.internal.runtime.recovery.JournalBudget;
import dev.gyre.engine.internal.runtime.recovery.Journaller;
import dev.gyre.engine.internal.runtime.recovery.RunDescription;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.InputRing;
import dev.gyre.engine.internal.runtime.source.Barriers;
import dev.gyre.engine.internal.runtime.source.BatchPlans;
import dev.gyre.engine.internal.runtime.source.ContinuousTrigger;
import dev.gyre.engine.internal.runtime.source.Driving;
import dev.gyre.engine.internal.runtime.source.MicroBatchTrigger;
import dev.gyre.engine.internal.runtime.source.Receipts;
import dev.gyre.engine.internal.runtime.source.SourceReader;
import dev.gyre.engine.internal.runtime.source.SplitCursor;
import dev.gyre.engine.internal.runtime.stage.Bookmark;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.OnError;
import dev.gyre.engine.internal.runtime.stage.Publisher;
import dev.gyre.engine.internal.runtime.stage.SplitLedger;
import dev.gyre.engine.internal.runtime.stage.Stage;
import dev.gyre.engine.internal.runtime.stage.Ticker;
import dev.gyre.engine.internal.runtime.table.TableRefresher;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Begins a recovered query's new generation, makes that durable, and only then lets input in. */
final class GoLive {
    private static final int USUAL_TAIL_BYTES = 24;
    private static final int SEGMENT_RANGE = 16;
    private static final int CONTROL_BYTES = 1 << 18;

    private final Recovered from;
    private final QuerySpec spec;
    private final Query query;
    private final Environment environment;
    private final Crew crew;
    private final Generation generation;
    private final JournalBudget budget;
    private @Nullable Running running;
    private boolean refreshing;

    GoLive(Recovered from, Query query, Environment environment, Crew crew) {
        this.from = from;
        this.query = query;
        this.environment = environment;
        this.crew = crew;
        spec = from.spec();
        RunDescription description = new RunDescription(
                spec.options().onError() != OnError.FAIL, spec.options().idempotency(), from.streams());
        generation = new Generation(
                from.past().next(), from.processor().nextPosition(), from.keeping(), description.toBytes());
        budget = new JournalBudget(journalLimit(), from.committer()::completedEpoch);
    }

    /** Null until the ring exists. */
    @Nullable
    Running running() {
        return running;
    }

    void run() throws IOException {
        boolean bounded = spec.schedule().bounded() || spec.options().drain();
        List<Entry> positions = positionSources(bounded);
        Map<Long, Long> senders = from.processor().senders();
        from.committer().sinks().forEach(sink -> sink.writer().goLiveAt(generation.firstPosition()));
        from.processor().beginGeneration(generation.number(), false);
        from.processor().guardCalls(spec.options().idempotency());
        if (spec.schedule().continuous() && from.folder() != null) {
            from.processor().practiseBarriers();
        }
        Running live = startStage();
        running = live;

        CheckpointFolder folder = from.folder();
        BatchPlans plans = new BatchPlans(
                folder == null ? null : folder.journal(),
                generation,
                live.intake().ring());
        commitFirstEpoch(live, plans, positions);
        from.committer().recovered();
        Acknowledgements acknowledgements = crew.own(new Acknowledgements(from, live, query.lifecycle()));
        if (bounded) {
            live.demand().request();
        }
        Driving driving = new Driving(
                spec.schedule(),
                bounded,
                spec.options().onError() != OnError.FAIL,
                live.replacer()::needsTicks,
                live.replacer()::unreadColumns,
                live.intake(),
                live.barriers(),
                live.demand(),
                query.lifecycle(),
                acknowledgements.receipts());
        if (spec.schedule().continuous()) {
            refresher(from.tables()::relations, live.intake()).refreshAll();
        }
        keepTablesCurrent(live.intake());
        if (spec.schedule().continuous()) {
            driveContinuously(driving, () -> query.goLive(live, senders));
        } else {
            query.goLive(live, senders);
            List<SplitCursor> cursors = List.copyOf(from.cursors().values());
            crew.start(
                    "trigger",
                    new MicroBatchTrigger(
                            driving,
                            cursors,
                            from.tables(),
                            refresher(from.tables()::resources, live.intake()),
                            plans,
                            urgency(driving)),
                    live.demand().newBell());
        }
    }

    /** Gives the events that record where the sources stand. */
    private List<Entry> positionSources(boolean bounded) throws IOException {
        List<Entry> positions = new ArrayList<>();
        List<Set<String>> unread = from.unreadColumns(spec);
        for (SplitCursor cursor : from.cursors().values()) {
            SplitLedger ledger = from.processor().ledger(cursor.stream());
            ledger.forEachTaken(cursor.source()::skip);
            cursor.skip(ledger.lacking());

            Bookmark.OpenSplit open = ledger.openSplit();
            if (open == null) {
                cursor.close();
            } else {
                Acknowledgements.tellOfCut(cursor.source(), open);
                cursor.resume(open);
            }
            if (!unread.get(cursor.stream()).containsAll(ledger.lacking())) {
                cursor.skip(unread.get(cursor.stream()));
                cursor.reopen();
                positions.add(cursor.skipping());
            }
            cursor.source().positions().forEach(split -> positions.add(Events.position(cursor.stream(), split)));
            if (bounded) {
                cursor.source().limitToAvailable();
            }
        }
        return positions;
    }

    private Running startStage() throws IOException {
        Slots.Shape shape = shape();
        CheckpointFolder folder = from.folder();
        RingFile file = folder == null
                ? null
                : folder.journal().begin(generation, from.past().lost(), shape);
        Sequence processed = new Sequence();
        Sequence released = file == null ? processed : new Sequence();
        Sequence synced = from.keeping() == Generation.Keeping.SYNCED_ROWS ? new Sequence() : null;
        Doorbell stageBell = new Doorbell();
        Doorbell journalBell = new Doorbell();
        InputRing ring = new InputRing(
                file == null ? Slots.onHeap(shape) : crew.own(file).slots(), file != null, released, journalBell);
        Stage.Wiring wiring = new Stage.Wiring(ring, processed, synced, journalBell);
        if (folder != null && file != null) {
            int least = environment.sizes().segmentBytes();
            int most = (int) Math.min((long) SEGMENT_RANGE * least, Math.max(1 << 20, journalLimit() / 8));
            Journaller.Files files = new Journaller.Files(
                    generation,
                    file,
                    folder.journal().writer(generation, Math.min(least, most), most),
                    folder.reserve());
            crew.start("journal", new Journaller(wiring, released, stageBell, files, budget), journalBell);
        }

        boolean inline = spec.inline(from.plan().streams());
        WaitStrategy waiting = spec.options().waitStrategy();
        Stage stage = new Stage(
                wiring, from.processor(), query.latencyRecorder(), inline, query.scheduler(), query.lifecycle());
        Ticker ticker = new Ticker();
        Intake.Handoff handoff = new Intake.Handoff(stage, synced == null ? stageBell : journalBell, inline, waiting);
        Intake intake = new Intake(wiring, handoff, ticker, query.scheduler(), query.lifecycle());
        crew.start("stage", stage, stageBell, inline ? WaitStrategy.BLOCK : waiting);
        Barriers barriers = new Barriers(intake, from.processor(), from.committer());
        return new Running(
                intake,
                stage,
                ticker,
                from.processor(),
                barriers,
                from.committer(),
                from.demand(),
                from.cursors().values().stream().map(SplitCursor::source).toList(),
                from.tables(),
                new Replacer(from, query, barriers, () -> keepTablesCurrent(intake)));
    }

    /** A slot holds the usual row of any stream. The overflow area holds the longest, and what else a source may post. */
    private Slots.Shape shape() {
        int usual = 0;
        long longest = CONTROL_BYTES;
        for (Relation stream : from.plan().streams()) {
            StructType schema = stream.schema();
            long tails = schema.fields().stream()
                    .filter(field -> Layout.of(field.dataType()) == Layout.SLICE)
                    .count();
            int fixed = BinaryRow.fixedBytes(schema.size()) + Events.NAMED_BYTES;
            usual = Math.max(
                    usual, fixed + (int) tails * USUAL_TAIL_BYTES - (expectsNames(stream) ? 0 : Events.NAMED_BYTES));
            boolean badRecords =
                    stream instanceof ConnectorRelation && spec.options().onError() != OnError.FAIL;
            longest = Math.max(
                    longest,
                    CONTROL_BYTES
                            + (long)
                                    (tails > 0 || badRecords
                                            ? spec.session().settings().maxRowBytes()
                                            : fixed));
        }
        Environment.Sizes sizes = environment.sizes();
        boolean large = from.keeping().rows() || spec.options().waitStrategy() == WaitStrategy.SPIN;
        int ringBytes = large ? sizes.largeRingBytes() : sizes.ringBytes();
        return Slots.Shape.of(ringBytes, usual, (int) Math.min(longest, Integer.MAX_VALUE - 2L * ringBytes));
    }

    /** Room for a sender's name can double the slots' size. Without it, a named row may have to go by the overflow area, which is slower. */
    private boolean expectsNames(Relation stream) {
        return stream instanceof InputTable input
                && (input.hasNamedSender() || !from.processor().senders().isEmpty());
    }

    /** It ends a micro-batch that a crash cut short, and holds the plan that the new generation runs. */
    private void commitFirstEpoch(Running live, BatchPlans plans, List<Entry> positions) throws IOException {
        List<Entry> opening = new ArrayList<>(
                List.of(Events.of(Events.RESUME, query.scheduler().nowMicros())));
        opening.addAll(positions);
        Entry barrier = live.barriers().next(0);
        if (plans.recording()) {
            plans.record(Stream.concat(opening.stream(), Stream.of(barrier)).toList());
        }
        Publisher publisher = new Publisher();
        opening.forEach(event -> publisher.post(live.intake(), event));
        live.barriers().post(barrier);
        query.await(() -> !live.barriers().inFlight());
    }

    /** The replay used the checkpoint's copies, so the current versions are swapped in before any new row. */
    private TableRefresher refresher(Supplier<List<ConnectorRelation>> relations, Intake intake) {
        return new TableRefresher(
                from.tables(),
                relations,
                intake,
                query.lifecycle(),
                table -> spec.options().refreshIntervalMicros(table));
    }

    /** The thread starts when the query first has a table, which a change may give it. A micro-batch looks for itself. */
    private synchronized void keepTablesCurrent(Intake intake) {
        if (spec.schedule().continuous()
                && !refreshing
                && !from.tables().relations().isEmpty()) {
            refreshing = true;
            crew.start("tables", refresher(from.tables()::relations, intake), new Doorbell());
        }
    }

    /** Whether an epoch should end before its time. */
    private BooleanSupplier urgency(Driving driving) {
        return () -> budget.filling()
                || driving.barriers().hasOrder()
                || driving.receipts().values().stream().anyMatch(Receipts::needEpoch);
    }

    /** The sources of tables go first, so that no row is joined to a table that is still loading. */
    private void driveContinuously(Driving driving, Runnable admitSenders) {
        List<SourceReader> readers = from.cursors().values().stream()
                .map(cursor -> new SourceReader(cursor, driving, from.plan().feedsOnlyTables(cursor.stream())))
                .toList();
        List<SourceReader> ofTables =
                readers.stream().filter(SourceReader::isLoadingTable).toList();
        crew.start(
                "trigger",
                new ContinuousTrigger(driving, readers, urgency(driving)),
                driving.demand().newBell());
        ofTables.forEach(reader -> crew.start("source", reader, driving.demand().newBell()));
        query.await(() -> ofTables.stream().noneMatch(SourceReader::isLoadingTable));
        admitSenders.run();
        readers.stream()
                .filter(reader -> !ofTables.contains(reader))
                .forEach(reader -> crew.start("source", reader, driving.demand().newBell()));
    }

    private long journalLimit() {
        return spec.session().settings().limit(Limit.JOURNAL_BYTES);
    }
}
