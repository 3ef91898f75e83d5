package dev.gyre.engine.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.connector.Options;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.engine.internal.dataflow.Output;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.engine.internal.plan.Growth;
import dev.gyre.engine.internal.plan.LocalRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.planner.Planner;
import dev.gyre.engine.internal.runtime.history.History;
import dev.gyre.engine.internal.runtime.sink.ForeachOutlet;
import dev.gyre.engine.internal.runtime.source.Schedule;
import dev.gyre.engine.internal.runtime.stage.DeadLetters;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.codegen.Copies;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a user has said about a streaming query. Its sinks are new and not yet open, so it can be started once. */
public record QuerySpec(
        Session session,
        @Nullable String name,
        Schedule schedule,
        QueryOptions options,
        List<Result> results,
        List<History> history,
        Script script) {
    /**
     * One result of the query, and where it goes: to a sink, to user code on the stage, or with neither only to callers.
     *
     * @param name the user's name for it, or empty
     */
    public record Result(
            Output output, String name, @Nullable Sink sink, ForeachOutlet.@Nullable Receiver foreach) {}

    /** The same with one more result. */
    public QuerySpec with(Result more) {
        return new QuerySpec(
                session,
                name,
                schedule,
                options,
                Stream.concat(results.stream(), Stream.of(more)).toList(),
                history,
                script);
    }

    /** The same with other plans. A result that was added to the script's is one more of its first. */
    QuerySpec with(Script changed) {
        List<Plan> plans = changed.plans();
        List<Result> replanned = IntStream.range(0, results.size())
                .mapToObj(i -> {
                    Result old = results.get(i);
                    return new Result(
                            new Output(
                                    plans.get(i < plans.size() ? i : 0),
                                    old.output().mode()),
                            old.name(),
                            old.sink(),
                            old.foreach());
                })
                .toList();
        return new QuerySpec(session, name, schedule, options, replanned, List.of(), changed);
    }

    /** Whether one of its sources may find new columns. */
    public boolean mayGrow() {
        return results.stream()
                .anyMatch(result -> Growth.isPossible(result.output().plan()));
    }

    /** Checks the query. */
    PhysicalPlan plan(Copies copies) {
        PhysicalPlan plan = Planner.plan(
                results.stream().map(Result::output).toList(),
                options.forDataflow(session.settings(), schedule),
                options.parallelism(),
                copies);
        if (options.idempotency().isOn()) {
            checkIdempotencyKey(plan.streams());
        }
        for (History past : history) {
            if (plan.streams().stream().noneMatch(past::feeds)) {
                throw new GyreException(
                        "INVALID_HISTORY",
                        "There is history for %s, which the query does not read. Name one of its streams."
                                .formatted(past.name()));
            }
        }
        return plan;
    }

    private void checkIdempotencyKey(List<Relation> streams) {
        List<StructType> inputs = streams.stream()
                .filter(InputTable.class::isInstance)
                .map(Relation::schema)
                .toList();
        if (inputs.isEmpty() || !schedule.continuous()) {
            throw new GyreException(
                    "INVALID_OPTION_VALUE",
                    "idempotencyKey applies to calls, which need an Input and Trigger.continuous. To drop repeated rows of any stream, use dropDuplicatesWithinWatermark.");
        }
        if (inputs.stream().noneMatch(options.idempotency()::covers)) {
            String key = options.idempotency().column();
            List<String> columns = inputs.stream()
                    .flatMap(input -> input.fieldNames().stream())
                    .toList();
            throw new GyreException(
                    "INVALID_OPTION_VALUE",
                    "idempotencyKey is %s, which is no column of an Input of this query.%s"
                            .formatted(key, Names.suggest(key, columns)));
        }
    }

    /** The columns that a call is answered with. */
    StructType replySchema() {
        return results.get(0).output().plan().schema();
    }

    /** The results, and after them the dead letters if there are to be any. */
    List<Result> withDeadLetters() {
        if (!options.keepsDeadLetters()) {
            return results;
        }
        Options path = Options.NONE.with("path", requireNonNull(options.deadLetterPath()));
        Sink sink = session.connector("json").sink(DeadLetters.SCHEMA, OutputMode.APPEND, session.context(path, true));
        Output letters = new Output(new Scan(new LocalRelation(DeadLetters.SCHEMA, List.of())), OutputMode.APPEND);
        return Stream.concat(results.stream(), Stream.of(new Result(letters, "", sink, null)))
                .toList();
    }

    /** Whether senders run the stage. */
    boolean inline(List<Relation> streams) {
        return options.execution() == QueryOptions.Execution.INLINE
                && streams.stream().anyMatch(InputTable.class::isInstance);
    }

    /** How the input is kept between epochs, given whether all of it can be read again. */
    Generation.Keeping keeping(List<Relation> streams) {
        return keeping(options.checkpointLocation() != null
                && streams.stream()
                        .allMatch(stream -> stream instanceof ConnectorRelation source
                                && source.newSource().replayable()));
    }

    Generation.Keeping keeping(boolean replayable) {
        if (options.checkpointLocation() == null) {
            return Generation.Keeping.NONE;
        }
        if (replayable && !schedule.continuous()) {
            return Generation.Keeping.PLANS;
        }
        return switch (options.durability()) {
            case PROCESS -> Generation.Keeping.ROWS;
            case POWER -> Generation.Keeping.SYNCED_ROWS;
            case CHECKPOINT -> Generation.Keeping.NONE;
        };
    }
}
