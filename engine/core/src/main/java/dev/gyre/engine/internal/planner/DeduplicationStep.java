package dev.gyre.engine.internal.planner;

import dev.gyre.engine.internal.plan.Deduplicate;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.dedup.Deduplication;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StateDescription;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * {@code dropDuplicates} and {@code dropDuplicatesWithinWatermark}.
 *
 * @param forgets when a key is forgotten, in words
 */
record DeduplicationStep(Plan input, Deduplication.Spec spec, StateDescription state, String forgets) implements Step {
    static Step plan(Deduplicate plan, PlanningContext context) {
        Plan input = plan.input();
        List<EventTime> times = context.eventTimes(input);
        Optional<EventTime> inKey = times.stream()
                .filter(time -> plan.columns().contains(time.column()))
                .findFirst();
        EventTime time = inKey.or(() -> times.stream().findFirst()).orElse(null);
        long retentionMicros;
        if (time == null) {
            retentionMicros = Deduplication.FOR_EVER;
        } else if (plan.withinWatermark()) {
            retentionMicros = time.delayMicros();
        } else {
            retentionMicros = inKey.isPresent() ? 0 : context.options().stateTtlMicros();
        }
        // In a fixed order, so that naming the same columns in another keeps the state.
        List<String> described = context.describeColumns(input);
        List<Integer> columns = plan.columns().stream()
                .distinct()
                .sorted(Comparator.comparing(described::get))
                .toList();
        String keys = columns.stream().map(described::get).collect(Collectors.joining(", ", "(", ")"));
        return new DeduplicationStep(
                input,
                new Deduplication.Spec(
                        input.schema(), columns, time == null ? TimeColumn.NONE : time.column(), retentionMicros),
                new StateDescription("deduplication", List.of(new StateDescription.Trait("keys", keys)), List.of()),
                retentionMicros == Deduplication.FOR_EVER
                        ? "for ever"
                        : "until the watermark is " + Durations.format(retentionMicros) + " past their time");
    }

    @Override
    public String explain() {
        return "Deduplicate by %s, keeping keys %s".formatted(keyNames(), forgets);
    }

    @Override
    public List<String> warnings() {
        if (spec.retentionMicros() != Deduplication.FOR_EVER) {
            return List.of();
        }
        return List.of(
                "The state of dropDuplicates(%s) can only grow, because no key is ever forgotten. %s"
                        .formatted(
                                keyNames(),
                                spec.timeColumn() == TimeColumn.NONE
                                        ? "Declare a watermark, and use dropDuplicatesWithinWatermark."
                                        : "Use dropDuplicatesWithinWatermark, add the event time to the columns, or set stateTtl."));
    }

    private String keyNames() {
        return spec.columns().stream()
                .map(column -> spec.schema().field(column).name())
                .collect(Collectors.joining(", "));
    }

    @Override
    public WatermarkUse watermarkUse() {
        return WatermarkUse.EVICTS;
    }

    @Override
    public Emission emission() {
        return Emission.AT_ONCE;
    }

    @Override
    public Splitting splitting() {
        return Splitting.by(context -> KeyGrouper.ofValues(spec.keys(), context));
    }

    @Override
    public StatefulOperator create(OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, Deduplication.class, spec, context, next);
    }
}
