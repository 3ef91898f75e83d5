package dev.gyre.engine.internal.runtime;

import dev.gyre.DataFrame;
import dev.gyre.StreamingQuery;
import dev.gyre.StreamingQueryProgress;
import dev.gyre.StreamingQueryStatus;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.agent.Scheduler;
import dev.gyre.engine.internal.runtime.progress.LatencySnapshot;
import dev.gyre.engine.internal.runtime.progress.ProgressLog;
import dev.gyre.engine.internal.runtime.progress.QueryView;
import dev.gyre.engine.internal.runtime.progress.Status;
import dev.gyre.engine.internal.runtime.progress.Totals;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Latencies;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A streaming query from its start to its end. Once it has ended it holds only its progress. */
public final class Query implements StreamingQuery {
    private static final Logger LOG = LoggerFactory.getLogger(Query.class);
    private static final long LONGEST_PARK_NANOS = TimeUnit.SECONDS.toNanos(1);

    static final String INITIALIZING = "Initializing sources";

    private final @Nullable String name;
    private final UUID runId = UUID.randomUUID();

    private final Outline outline;
    private final boolean checkpointed;
    private final boolean mayGrow;
    private final Scheduler scheduler;
    private final Lifecycle lifecycle;
    private final Queries queries;
    private final Latencies latencies = new Latencies();
    private final Map<InputTable, Reading> inputs = new LinkedHashMap<>();
    private final Set<Thread> waiters = ConcurrentHashMap.newKeySet();
    private final ProgressLog progress;
    private volatile String explanation;
    private volatile List<DataFrame> replacements = List.of();
    private volatile UUID id = runId;
    private volatile @Nullable Running running;
    private volatile boolean ended;
    private volatile String startStatus = INITIALIZING;

    /** The thread that is inside {@link #start}, where it runs the replay and so the user's sinks and functions. */
    private volatile @Nullable Thread starter = Thread.currentThread();

    private record Reading(
            int stream, StructType replySchema, @Nullable String whyNotCallable) {}

    Query(QuerySpec spec, PhysicalPlan plan, Scheduler scheduler, Queries queries) {
        this.scheduler = scheduler;
        this.queries = queries;
        name = spec.name();
        explanation = Explanation.of(spec, plan);
        outline = Outline.of(spec, plan);
        checkpointed = spec.options().checkpointLocation() != null;
        mayGrow = spec.mayGrow();
        lifecycle = new Lifecycle(label(), spec.session().settings());
        progress = new ProgressLog(runId, name, scheduler, latencies, queries::onProgress);
        for (int stream = 0; stream < plan.streams().size(); stream++) {
            if (plan.streams().get(stream) instanceof InputTable input) {

                // A copy, by which a sender knows that its reply is of an earlier run.
                StructType replySchema = new StructType(spec.replySchema().fields());
                inputs.put(input, new Reading(stream, replySchema, whyNotCallable(spec, plan, stream)));
            }
        }
    }

    private static @Nullable String whyNotCallable(QuerySpec spec, PhysicalPlan plan, int stream) {
        return spec.schedule().continuous()
                ? plan.whyNotCallable(stream)
                : "it runs in micro-batches and not under Trigger.continuous";
    }

    /** Starts a query, and returns when senders may send. */
    public static Query start(QuerySpec spec, Environment environment) {
        return start(spec, environment, WarmUp.NONE);
    }

    /** The same, with a way to warm up. */
    public static Query start(QuerySpec spec, Environment environment, WarmUp warmUp) {
        spec.session().requireOpen();
        PhysicalPlan plan = spec.plan(environment.copies());
        warmUp.run(spec, plan, spec.options().warmUpMicros(), () -> false);
        return launch(spec, plan, environment, Queries.of(spec.session()), warmUp);
    }

    static Query launch(QuerySpec spec, PhysicalPlan plan, Environment environment, Queries queries, WarmUp warmUp) {
        Query query = new Query(spec, plan, environment.newScheduler(), queries);
        queries.add(query);
        try {
            Launch.start(spec, plan, query, environment, warmUp);
        } finally {
            query.starter = null;
        }
        return query;
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public UUID runId() {
        return runId;
    }

    @Override
    public @Nullable String name() {
        return name;
    }

    @Override
    public boolean isActive() {
        return !ended && lifecycle.failure() == null;
    }

    @Override
    public Optional<GyreException> exception() {
        return Optional.ofNullable(lifecycle.failure());
    }

    @Override
    public void stop() {
        lifecycle.stop();
        if (onOwnThread()) {
            return;
        }
        // The supervisor cannot end these waits: it does not exist during a replay, and it closes users' code itself.
        long patienceNanos = starter != null ? Supervisor.STALL_NANOS : Supervisor.LONGEST_ENDING_NANOS;
        long start = scheduler.nanoTime();
        boolean interrupted = false;
        for (long left = patienceNanos; !ended && left > 0; left = patienceNanos - (scheduler.nanoTime() - start)) {
            interrupted |= Thread.interrupted();
            awaitEnd(left);
        }
        if (!ended) {
            lifecycle.halt();
            LOG.warn("A sink, source or function of the query {} does not return. It ends when that does.", label());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the query as a crash would, with no last epoch. */
    public void abandon() {
        lifecycle.halt();
        stop();
    }

    @Override
    public void awaitTermination() {
        awaitTermination(Duration.ofNanos(Intake.FOREVER));
    }

    @Override
    public boolean awaitTermination(Duration timeout) {
        refuseOwnThread("awaitTermination");
        boolean done = awaitEnd(TimeUnit.NANOSECONDS.convert(timeout));
        throwIfFailed();
        if (!done) {
            throwIfInterrupted();
        }
        return done;
    }

    @Override
    public void processAllAvailable() {
        refuseOwnThread("processAllAvailable");
        Running live = running;
        if (live != null) {
            long request = live.demand().request();
            for (int attempt = 0; !ended && !live.demand().isAnswered(request); attempt++) {
                throwIfInterrupted();
                scheduler.pause(attempt);
            }
        }
        throwIfFailed();
    }

    @Override
    public void replace(DataFrame rows, DataFrame... alsoTo) {
        refuseOwnThread("replace");
        Running live = running;
        if (live == null) {
            throw lifecycle.refusal();
        }
        live.replacer().replace(rows, List.of(alsoTo));
    }

    void onReplaced(QuerySpec spec, PhysicalPlan plan) {
        explanation = Explanation.of(spec, plan);
        replacements = spec.script().frames();
        inputs.forEach((input, reading) -> input.allowCalls(this, whyNotCallable(spec, plan, reading.stream)));
    }

    /** The DataFrame of each writer, or none if they are still those of the start. */
    public List<DataFrame> replacements() {
        return replacements;
    }

    @Override
    public StreamingQueryStatus status() {
        Running live = running;
        GyreException failure = lifecycle.failure();
        if (failure != null || live == null) {
            return new Status(
                    failure != null
                            ? "Terminated with exception: " + failure.getMessage()
                            : ended || lifecycle.stopping() ? "Stopped" : startStatus,
                    false,
                    false,
                    List.of());
        }
        String pressure = live.backPressure();
        boolean available = live.barriers().hasUncommittedInput();
        String message = pressure != null
                ? "Input is held back, because " + pressure
                : available ? "Processing new data" : "Waiting for data to arrive";
        List<String> retrying = live.retrying();
        if (!retrying.isEmpty()) {
            message = String.join("; ", retrying) + (pressure == null ? "" : "; " + message);
        }
        return new Status(message, available, available || live.barriers().inFlight(), retrying);
    }

    @Override
    public @Nullable StreamingQueryProgress lastProgress() {
        List<StreamingQueryProgress> recent = recentProgress();
        return recent.isEmpty() ? null : recent.get(recent.size() - 1);
    }

    @Override
    public List<StreamingQueryProgress> recentProgress() {
        return progress.recent();
    }

    @Override
    public SampledLatencies latencies() {
        return new LatencySnapshot(latencies.sinceStart());
    }

    @Override
    public String explanation() {
        return explanation;
    }

    @Override
    public String toString() {
        return "StreamingQuery " + label();
    }

    QueryView view() {
        Running live = running;
        GyreException failure = lifecycle.failure();
        Totals totals = progress.totals();
        return new QueryView(
                id,
                runId,
                name,
                state(live, failure),
                status(),
                failure == null ? null : failure.getMessage(),
                live == null ? null : live.backPressure(),
                explanation,
                checkpointed,
                outline.intervalMillis(),
                outline.stages(live),
                totals,
                outline.outputRows(totals),
                outline.deadLetters(totals),
                progress.recent());
    }

    private QueryView.State state(@Nullable Running live, @Nullable GyreException failure) {
        if (failure != null) {
            return QueryView.State.FAILED;
        }
        if (live != null) {
            return QueryView.State.RUNNING;
        }
        return lifecycle.stopping() ? QueryView.State.STOPPED : QueryView.State.RECOVERING;
    }

    /** How messages and threads name it. */
    String label() {
        return name != null ? name : runId.toString().substring(0, 8);
    }

    /** Whether it is one run of a {@link GrowingQuery}. */
    boolean mayGrow() {
        return mayGrow;
    }

    boolean checkpointed() {
        return checkpointed;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    Lifecycle lifecycle() {
        return lifecycle;
    }

    Latencies latencyRecorder() {
        return latencies;
    }

    /** What the status says until the query is live. */
    void reportStart(String message) {
        startStatus = message;
    }

    void reserveInputs() {
        inputs.keySet().forEach(input -> input.reserve(this));
    }

    void tellIfIdle(long nowNanos) {
        if (progress.takeIdleness(nowNanos)) {
            queries.onIdle(this);
        }
    }

    ProgressLog identify(UUID checkpointId, ProgressLog.Subjects subjects) {
        id = checkpointId;
        progress.follow(checkpointId, subjects);
        return progress;
    }

    void goLive(Running live, Map<Long, Long> senders) {
        running = live;
        ConcurrentHashMap<Long, AtomicLong> sequences = new ConcurrentHashMap<>();
        senders.forEach((sender, sequence) -> sequences.put(sender, new AtomicLong(sequence)));
        inputs.forEach((input, reading) -> input.connect(new InputTable.Link(
                live.intake(), reading.stream, reading.replySchema, reading.whyNotCallable, sequences)));
        queries.onStarted(this);
    }

    /** Waits for a step of the start. */
    void await(BooleanSupplier condition) {
        for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
            if (lifecycle.stopping()) {
                throw lifecycle.refusal();
            }
            throwIfInterrupted();
            scheduler.pause(attempt);
        }
    }

    /** Tells whether it has ended. An interrupt ends the wait. */
    boolean awaitEnd(long timeoutNanos) {
        long start = scheduler.nanoTime();
        waiters.add(Thread.currentThread());
        for (long left = timeoutNanos;
                !ended && left > 0 && !Thread.currentThread().isInterrupted();
                left = timeoutNanos - (scheduler.nanoTime() - start)) {
            scheduler.park(Math.min(left, LONGEST_PARK_NANOS));
        }
        waiters.remove(Thread.currentThread());
        return ended;
    }

    boolean ended() {
        return ended;
    }

    /** Lets go of the inputs and of those who wait. */
    void end() {
        if (ended) {
            return;
        }
        boolean wasLive = running != null;
        GyreException failure = lifecycle.failure();
        if (failure != null && wasLive) {
            LOG.error("The query {} has failed. {}", label(), failure.getMessage());
        }
        inputs.keySet().forEach(input -> input.release(this, failure));
        running = null;
        progress.forget();
        queries.remove(this, wasLive);
        ended = true;
        waiters.forEach(LockSupport::unpark);
    }

    boolean onOwnThread() {
        Running live = running;
        return Thread.currentThread().equals(starter)
                || (live == null ? scheduler.onOwnThread() : live.intake().onOwnThread());
    }

    private void refuseOwnThread(String method) {
        if (onOwnThread()) {
            throw new GyreException(
                    "WAIT_ON_OWN_THREAD",
                    "A query's own sink or function cannot call %s, where it would wait for itself.".formatted(method));
        }
    }

    private void throwIfFailed() {
        GyreException failure = lifecycle.failure();
        if (failure != null) {
            throw failure;
        }
    }

    static void throwIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new GyreException("INTERRUPTED", "The thread was interrupted while it waited for a query.");
        }
    }
}
