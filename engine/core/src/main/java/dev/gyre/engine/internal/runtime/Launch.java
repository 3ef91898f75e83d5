package dev.gyre.engine.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.Journal;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.state.Layouts;
import dev.gyre.connector.AcknowledgingSource;
import dev.gyre.connector.Source;
import dev.gyre.engine.internal.dataflow.Dataflow;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.agent.WaitStrategy;
import dev.gyre.engine.internal.runtime.call.KeptReplies;
import dev.gyre.engine.internal.runtime.history.HistoryLoad;
import dev.gyre.engine.internal.runtime.progress.ProgressLog;
import dev.gyre.engine.internal.runtime.recovery.CheckpointFolder;
import dev.gyre.engine.internal.runtime.recovery.CheckpointHold;
import dev.gyre.engine.internal.runtime.recovery.Committer;
import dev.gyre.engine.internal.runtime.recovery.Replayer;
import dev.gyre.engine.internal.runtime.recovery.Restored;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.sink.Backlog;
import dev.gyre.engine.internal.runtime.source.Demand;
import dev.gyre.engine.internal.runtime.source.SplitCursor;
import dev.gyre.engine.internal.runtime.stage.EventProcessor;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.OnError;
import dev.gyre.engine.internal.runtime.stage.Outputs;
import dev.gyre.engine.internal.runtime.stage.Rejections;
import dev.gyre.engine.internal.runtime.stage.StreamInfo;
import dev.gyre.engine.internal.runtime.table.StaticTables;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a query: restores its last epoch, builds its operators and sinks, replays its journal, and goes live. */
final class Launch {
    private static final Logger LOG = LoggerFactory.getLogger(Launch.class);

    private final QuerySpec spec;
    private final PhysicalPlan plan;
    private final Query query;
    private final Environment environment;
    private final Crew crew;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final Settings settings;
    private final List<StreamInfo> streams;
    private final MemoryBudget budget;
    private final Demand demand = new Demand();

    private Launch(QuerySpec spec, PhysicalPlan plan, Query query, Environment environment) {
        this.spec = spec;
        this.plan = plan;
        this.query = query;
        this.environment = environment;
        scheduler = query.scheduler();
        lifecycle = query.lifecycle();
        crew = new Crew(query.label(), scheduler, lifecycle);
        settings = spec.session().settings();
        budget = new MemoryBudget(settings.limit(Limit.STATE_MEMORY_BYTES), settings.limit(Limit.STATE_DISK_BYTES));
        DistinctKeys keys = new DistinctKeys();
        streams = plan.streams().stream()
                .map(stream -> new StreamInfo(keys.of(stream.identity()), stream.schema()))
                .toList();
    }

    /** Returns when senders may send. If it throws, the query has ended. */
    static void start(QuerySpec spec, PhysicalPlan plan, Query query, Environment environment, WarmUp warmUp) {
        Launch launch = new Launch(spec, plan, query, environment);
        GoLive live = null;
        try {
            live = new GoLive(launch.recover(warmUp), query, environment, launch.crew);
            live.run();
            Supervisor.start(query, live.running(), launch.crew);
        } catch (Throwable e) {
            query.lifecycle().fail(e);
            Supervisor.start(query, live == null ? null : live.running(), launch.crew);
            query.awaitEnd(Intake.FOREVER);
            throw query.lifecycle().refusal();
        }
    }

    private Recovered recover(WarmUp warmUp) throws IOException {
        if (spec.keeping(plan.streams()).rows()) {
            environment.journalDisk().checkUsable();
        }
        query.reserveInputs();
        String location = spec.options().checkpointLocation();
        CheckpointFolder folder = location == null ? null : takeCheckpoint(location, warmUp);
        Restored from = restore(folder);
        UUID id = folder == null
                ? new UUID(environment.random().nextLong(), environment.random().nextLong())
                : folder.epochs().id();
        Journal.Past past = folder == null ? Journal.Past.NONE : folder.pastOf(from);
        Map<Integer, SplitCursor> cursors = openSources(folder == null ? null : id);
        Generation.Keeping keeping = keeping(cursors);

        Sinks sinks = new Sinks(
                spec.withDeadLetters(),
                from,
                new Sinks.Writer(id, folder == null ? 0 : folder.epochs().term()),
                new Sinks.Buffering(environment.sizes().backlogBytes(), spillFor(folder)),
                query);
        if (folder != null && !spec.options().dropsUnpublished()) {
            folder.publications().requireNoneStranded(from, sinks.participants());
        }
        Outputs outputs = new Outputs(sinks.outlets(), spec.results().size(), spec.replySchema(), plan.copies());
        StaticTables tables = crew.own(new StaticTables(plan.staticSides(), folder == null ? null : folder.epochs()));
        long seed = id.getMostSignificantBits() ^ id.getLeastSignificantBits();
        loadHistory(from, seed, tables);
        KeyedStages lanes = new KeyedStages(spec, plan, query, crew);
        EventProcessor.Parts parts = build(from, seed, outputs, tables, lanes);
        Layouts layouts = new Layouts(from.state());
        lanes.startThreads();
        ProgressLog progress = query.identify(
                id,
                new ProgressLog.Subjects(
                        streams,
                        stream -> Optional.ofNullable(cursors.get(stream)).map(SplitCursor::source),
                        sinks.descriptions(),
                        sinks::backlogBytes,
                        tables));
        Committer committer = new Committer(
                folder,
                from,
                sinks.participants(),
                plan.describeState(),
                sinks.committerBell(),
                spec.options().waitStrategy() == WaitStrategy.SPIN && !spec.inline(plan.streams()),
                progress.listener(demand::ringAll));
        EventProcessor processor = new EventProcessor(
                parts,
                streams,
                from.bookmark(),
                spec.schedule().continuous(),
                folder != null,
                progress.listener(committer));
        cursors.forEach((stream, cursor) -> processor.follow(stream, cursor.source()));
        crew.own(() -> processor.dataflow().close());
        crew.own(committer::release);
        sinks.start(crew);
        crew.start("commit", committer, sinks.committerBell());
        if (folder != null && folder.isRemote()) {
            // The committer deletes only while it is idle, which it may never be if each request takes long.
            crew.start("sweep", folder.epochs()::doWork, new Doorbell());
        }

        Recovered recovered = new Recovered(
                spec,
                plan,
                streams,
                keeping,
                past,
                folder,
                processor,
                committer,
                cursors,
                tables,
                demand,
                parts.dataflow().needsTicks(),
                new Workshop(from.state(), layouts, parts.context(), outputs, lanes, progress, warmUp));
        if (folder != null) {
            replay(folder, from, recovered);
            KeptReplies.dropOthers(
                    spec.options().idempotency(), streams, from.state().main());
        }
        return recovered;
    }

    private CheckpointFolder takeCheckpoint(String location, WarmUp warmUp) throws IOException {
        QueryOptions.Takeover takeover = spec.options().takeover();
        CheckpointHold hold = crew.own(new CheckpointHold(location, takeover, environment, scheduler));
        new Standby(location, takeover, hold, query)
                .awaitLock((micros, enough) -> warmUp.run(spec, plan, micros, enough));
        if (hold.isRemote()) {
            crew.start("lease", hold, new Doorbell());
        }
        return new CheckpointFolder(hold, environment);
    }

    private Restored restore(@Nullable CheckpointFolder folder) {
        boolean continuous = spec.schedule().continuous();
        Restored from = folder == null
                ? Restored.nothing(budget, continuous)
                : Restored.from(folder.epochs(), plan, budget, continuous);
        crew.own(from.state());
        List<String> notes = from.grown() && !spec.history().isEmpty()
                ? from.change().notesWithHistory()
                : from.change().notes();
        Stream.concat(plan.warnings().stream(), notes.stream())
                .forEach(warning -> LOG.warn("Query {}: {}", query.label(), warning));
        if (from.change().shiftsOutput() && !from.bookmark().last()) {
            LOG.warn(
                    "Query {} has changed before a time window, a join of streams or a deduplication, and was not stopped cleanly. Sinks that are visible at once may repeat rows since the last epoch.",
                    query.label());
        }
        return from;
    }

    private Map<Integer, SplitCursor> openSources(@Nullable UUID checkpointId) throws IOException {
        Map<Integer, SplitCursor> cursors = new TreeMap<>();
        for (int stream = 0; stream < streams.size(); stream++) {
            if (plan.streams().get(stream) instanceof ConnectorRelation relation) {
                Source source = crew.own(relation.newSource());
                if (checkpointId != null && source instanceof AcknowledgingSource acknowledging) {
                    String name = checkpointId + streams.get(stream).key();
                    acknowledging.checkpointedAs(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
                }
                source.open();
                cursors.put(stream, crew.own(new SplitCursor(source, stream, settings.maxRowBytes())));
            }
        }
        return cursors;
    }

    /** Only an open source knows for sure whether it can be read again. */
    private Generation.Keeping keeping(Map<Integer, SplitCursor> cursors) {
        Generation.Keeping keeping = spec.keeping(cursors.size() == streams.size()
                && cursors.values().stream().allMatch(cursor -> cursor.source().replayable()));
        if (keeping.rows()) {
            environment.journalDisk().checkUsable();
        }
        return keeping;
    }

    /** Output spills only where input cannot wait for it. */
    private Function<String, Backlog.@Nullable Spill> spillFor(@Nullable CheckpointFolder folder) {
        boolean sent = plan.streams().stream().anyMatch(InputTable.class::isInstance);
        return sinkName ->
                folder == null || !sent ? null : folder.backlog(sinkName, settings.limit(Limit.JOURNAL_BYTES));
    }

    private void loadHistory(Restored from, long seed, StaticTables tables) throws IOException {
        if (spec.history().isEmpty()) {
            return;
        }
        HistoryLoad.Setting setting = new HistoryLoad.Setting(
                query.label(),
                settings,
                budget,
                seed,
                spec.schedule().continuous(),
                spec.options().onError() != OnError.FAIL,
                scheduler,
                lifecycle,
                query::reportStart);
        HistoryLoad load = new HistoryLoad(
                spec.history(),
                plan,
                setting,
                dataflow -> tables.start(from.bookmark().tables(), dataflow, scheduler.nowMicros()));
        if (from.epoch() == 0) {
            load.fillAll(from.state());
        } else if (from.grown()) {
            LOG.info("Query {} fills what is new in it from its history.", query.label());
            load.fillAdditions(from.state());
        } else {
            LOG.info("Query {} has its state from the checkpoint, so its history is not read.", query.label());
        }
    }

    private EventProcessor.Parts build(
            Restored from, long seed, Outputs outputs, StaticTables tables, KeyedStages lanes) {
        Rejections rejections =
                new Rejections(spec.options().onError(), spec.options().keepsLateRows(), outputs, settings);
        if (plan.isRehearsal()) {
            rejections.keepQuiet();
        }
        RowContext context = new RowContext(seed, rejections);
        context.tick(scheduler.nowMicros());
        long nowMicros = scheduler.nowMicros();
        Crew.Errand load = () -> tables.find(from.bookmark().tables(), nowMicros);
        BooleanSupplier loaded = plan.staticSides().isEmpty() ? () -> true : crew.startErrand("load", load);
        Dataflow dataflow = crew.own(plan.instantiate(from.state(), context, outputs.results(), lanes));
        crew.own(() -> outputs.close(lifecycle.failure()));
        query.await(loaded);
        tables.install(dataflow);
        return new EventProcessor.Parts(
                dataflow, plan.copies(), context, from.state().main(), outputs, rejections, tables);
    }

    /** Fails unless the replay has made the damaged epoch again, if there is one. */
    private static void requireRemade(Restored.@Nullable Damage damage, Committer committer) {
        if (damage != null && committer.completedEpoch() < damage.epoch()) {
            throw damage.error();
        }
    }

    /** The crash came before the epoch of a change was committed, so sinks may hold output of a query that no manifest describes. */
    private void onReplaced(Entry barrier, Recovered recovered) {
        boolean shifted = Events.has(barrier, Events.SHIFTING);
        if (shifted) {
            LOG.warn(
                    "Query {} ended during a change before a time window, a join of streams or a deduplication. Sinks that are visible at once may repeat rows since then.",
                    query.label());
        }
        recovered
                .committer()
                .sinks()
                .forEach(sink -> sink.writer().replacedAt(recovered.processor().nextPosition(), shifted));
    }

    private void replay(CheckpointFolder folder, Restored from, Recovered recovered) throws IOException {
        Committer committer = recovered.committer();

        Replayer.Target target = new Replayer.Target(
                recovered.processor(),
                streams,
                recovered.cursors(),
                recovered.unreadColumns(spec),
                spec.options().onError() != OnError.FAIL,
                from.damage() != null
                        || committer.sinks().stream()
                                .anyMatch(sink -> sink.writer().skipsByNumber()),
                epoch -> {
                    committer.expect(epoch);
                    query.await(() -> committer.completedEpoch() >= epoch);
                },
                barrier -> onReplaced(barrier, recovered),
                // A gap may be in rows that the damaged epoch holds. Answers made without them must not reach a sink.
                () -> requireRemade(from.damage(), committer),
                lifecycle);
        try {
            Replayer.replay(folder.journal(), from.bookmark(), recovered.past(), target);
        } catch (CheckpointException incomplete) {
            // Up to the damaged epoch the journal was only a stand-in, and the file to put back is that epoch's.
            requireRemade(from.damage(), committer);
            throw incomplete;
        }
        requireRemade(from.damage(), committer);
        if (!recovered.past().lost().isEmpty()) {
            LOG.warn(
                    "Query {} was not stopped cleanly, and the journal of its last run is not on this machine. It goes on from epoch {}. Later rows that cannot be read again are lost, and sinks that are visible at once may repeat rows.",
                    query.label(),
                    committer.completedEpoch());
        }
        for (Committer.Participant sink : committer.sinks()) {
            query.await(() -> sink.writer().publishedAtOpen() >= 0);
            if (sink.writer().publishedAtOpen() > committer.completedEpoch()) {
                throw new GyreException(
                        "CHECKPOINT_BEHIND_SINK",
                        "The sink %s holds epoch %d, but the checkpoint %s ends at epoch %d. Is it an old copy? Restore the newest one, or start on a new checkpointLocation."
                                .formatted(
                                        sink.writer().destination(),
                                        sink.writer().publishedAtOpen(),
                                        spec.options().checkpointLocation(),
                                        committer.completedEpoch()));
            }
        }
    }
}
