package dev.gyre.engine.internal.runtime;

import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.connector.Sink;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.operators.internal.codegen.Copies;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Tells how a streaming query would run: its operators and their state, its threads, and what each sink can promise. */
public final class Explanation {
    private Explanation() {}

    public static String of(QuerySpec spec) {
        return of(spec, spec.plan(Copies.NONE));
    }

    static String of(QuerySpec spec, PhysicalPlan plan) {
        Generation.Keeping keeping = spec.keeping(plan.streams());
        List<QuerySpec.Result> results = spec.withDeadLetters();
        List<String> lines = new ArrayList<>(List.of(
                "Trigger: " + spec.schedule(), "Durability: " + durability(spec, keeping) + lostDisk(spec, keeping)));
        section(lines, "Stage", plan.explain());
        section(lines, "Threads", threads(spec, plan, keeping, results));
        section(
                lines,
                "Sinks",
                results.stream()
                        .map(result -> describe(result) + ": " + guarantee(spec, result, keeping))
                        .toList());
        section(lines, "Warnings", plan.warnings());
        return String.join("\n", lines);
    }

    /** Where a result goes. */
    static String describe(QuerySpec.Result result) {
        return result.sink() != null ? result.sink().destination() : result.foreach() != null ? "foreach" : "callers";
    }

    private static void section(List<String> lines, String title, List<String> content) {
        if (!content.isEmpty()) {
            lines.add(title + ":");
            content.forEach(line -> lines.add("  " + line));
        }
    }

    private static boolean isRemote(QuerySpec spec) {
        String location = spec.options().checkpointLocation();
        return location != null && spec.session().isRemote(location);
    }

    private static String lostDisk(QuerySpec spec, Generation.Keeping keeping) {
        return keeping.rows() && isRemote(spec) ? ", and the loss of this machine from the next commit on" : "";
    }

    private static String durability(QuerySpec spec, Generation.Keeping keeping) {
        return switch (keeping) {
            case NONE ->
                spec.options().checkpointLocation() == null
                        ? "none, as there is no checkpointLocation"
                        : "checkpoint; a row is safe from the next commit on";
            case PLANS -> "each micro-batch is recorded before it runs, and read again after a crash";
            case ROWS -> "process; a row that was accepted survives kill -9";
            case SYNCED_ROWS -> "power; a row that was accepted survives a power loss";
        };
    }

    private static List<String> threads(
            QuerySpec spec, PhysicalPlan plan, Generation.Keeping keeping, List<QuerySpec.Result> results) {
        List<String> threads = new ArrayList<>();
        plan.streams().stream()
                .filter(stream -> spec.schedule().continuous() && stream instanceof ConnectorRelation)
                .forEach(stream -> threads.add("source: reads " + stream.identity() + " into the input ring"));
        threads.add(
                spec.inline(plan.streams())
                        ? "stage: inline, on each sender's thread in turn"
                        : "stage: takes rows from the input ring; waitStrategy "
                                + spec.options().waitStrategy().name().toLowerCase(Locale.ROOT));
        if (plan.lanes() > 0) {
            threads.add("keyed: %d stages, each with a share of the keys; the stage merges their rows in input order"
                    .formatted(plan.lanes()));
        }
        results.stream()
                .filter(result -> result.sink() != null)
                .forEach(result -> threads.add("sink: writes " + describe(result)));
        threads.add((keeping.rows() ? "journal, " : "") + (isRemote(spec) ? "lease, sweep, " : "")
                + "trigger, commit, clock: parked unless they have work");
        return threads;
    }

    private static String guarantee(QuerySpec spec, QuerySpec.Result result, Generation.Keeping keeping) {
        if (result.sink() == null && result.foreach() == null) {
            return "each reply goes to its caller alone";
        }
        Sink.Guarantee guarantee = result.sink() == null
                ? Sink.Guarantee.AT_LEAST_ONCE
                : result.sink().guarantee();
        String promise = switch (guarantee) {
            case EXACTLY_ONCE_AT_COMMIT -> "exactly once, visible at the commit";
            case EXACTLY_ONCE_AT_ONCE ->
                keeping == Generation.Keeping.NONE && spec.options().checkpointLocation() != null
                        ? "at least once, visible at once"
                        : "exactly once, visible at once";
            case AT_LEAST_ONCE -> "at least once";
        };
        return spec.options().checkpointLocation() == null
                ? promise + " (across restarts only with a checkpoint)"
                : promise;
    }
}
