package dev.gyre.engine.internal.planner;

import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Take;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the planning of one step may ask about the query around it. */
public final class PlanningContext {
    private final DataflowOptions options;
    private final @Nullable OutputMode mode;
    private final EventTimes eventTimes;
    private final Lineage lineage;

    private PlanningContext(
            DataflowOptions options, @Nullable OutputMode mode, EventTimes eventTimes, Lineage lineage) {
        this.options = options;
        this.mode = mode;
        this.eventTimes = eventTimes;
        this.lineage = lineage;
    }

    public static PlanningContext ofBatch(Settings settings) {
        return new PlanningContext(DataflowOptions.microBatch(settings), null, new EventTimes(), new Lineage());
    }

    public static PlanningContext ofStream(DataflowOptions options, OutputMode mode) {
        return new PlanningContext(options, mode, new EventTimes(), new Lineage());
    }

    public DataflowOptions options() {
        return options;
    }

    /**
     * Whether this is a batch query. Its operators get all rows, then {@code onWatermark(END_OF_TIME)} and
     * {@code onBatchEnd}, once each, whatever their steps declare.
     */
    public boolean batch() {
        return mode == null;
    }

    /** The output mode. A batch query's is complete. */
    public OutputMode mode() {
        return mode == null ? OutputMode.COMPLETE : mode;
    }

    /** The columns of a plan that a watermark follows: timestamps, and windows, whose time is their end. */
    public List<EventTime> eventTimes(Plan plan) {
        return batch() ? List.of() : eventTimes.of(plan);
    }

    /** Whether an expression over the plan's rows is one of its {@link #eventTimes}. */
    public boolean isEventTime(Plan plan, Expression value) {
        return !batch() && eventTimes.delayOf(plan, value).isPresent();
    }

    /**
     * An expression over the plan's rows, with its type, in terms of the sources' columns. Aliases, filters and the
     * positions of columns do not show in it, so it is fit to name state by.
     */
    public String describe(Plan plan, Expression value) {
        return lineage.of(plan, value) + " " + value.type().sql();
    }

    /** Differs whenever the result of a batch query over the same data may. */
    String fingerprint(Plan table) {
        PlanningContext batch = ofBatch(options.settings());
        return Lineage.digest(Plans.steps(table).stream()
                .map(step -> step instanceof Take take
                        ? take.skipped() + " " + take.count()
                        : Steps.plan(step, batch, any -> true).explain())
                .collect(Collectors.joining("\n")));
    }

    /** Each of the plan's columns, as {@link #describe(Plan, Expression)} gives it. */
    public List<String> describeColumns(Plan plan) {
        return PlanExpressions.columns(plan).stream()
                .map(column -> describe(plan, column))
                .toList();
    }

    /** As {@link #describe(Plan, Expression)}, for an aggregate. */
    public String describe(Plan plan, AggregateCall call) {
        return lineage.of(plan, call) + " " + call.type().sql();
    }

    /** As {@link #describe(Plan, Expression)}, for a list such as an operator's keys. */
    public String describe(Plan plan, List<? extends Expression> values) {
        return values.stream().map(value -> describe(plan, value)).collect(Collectors.joining(", ", "(", ")"));
    }
}
