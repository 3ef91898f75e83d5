package dev.gyre.engine.internal.planner.over;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.EventTime;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.engine.internal.planner.Plans;
import dev.gyre.engine.internal.planner.Step;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.over.OverSpec;
import dev.gyre.operators.internal.over.TimeOrder;
import dev.gyre.operators.internal.over.WindowCall;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans {@code OVER} windows, and refuses those that a stream cannot answer at once. */
public final class OverPlanning {
    private OverPlanning() {}

    public static Step plan(Over over, PlanningContext context) {
        OverSpec spec = new OverSpec(over.input().schema(), over.partitionBy(), over.orderBy(), over.calls());
        Stream.concat(over.partitionBy().stream(), over.orderBy().stream().map(SortKey::expression))
                .forEach(OverPlanning::requireOrderable);
        if (context.batch()) {
            return new BatchOverStep(over.input(), spec);
        }
        TimeOrder order = order(over, context);
        over.calls().forEach(OverPlanning::requireLookingBack);
        return StreamingOverStep.of(over.input(), spec, order, context);
    }

    /** The calls and their window, for {@code explain}. */
    static String describe(OverSpec spec) {
        return spec.calls().stream().map(WindowCall::sql).collect(Collectors.joining(", ", "Over windows ", ""))
                + (spec.partitionBy().isEmpty() ? "" : " for each " + Plans.sql(spec.partitionBy()))
                + (spec.orderBy().isEmpty() ? "" : " by " + orderText(spec.orderBy()));
    }

    private static String orderText(List<SortKey> orderBy) {
        return orderBy.stream()
                .map(key -> key.expression().sql() + (key.ascending() ? "" : " DESC"))
                .collect(Collectors.joining(", "));
    }

    private static void requireOrderable(Expression value) {
        if (!Types.isOrderable(value.type())) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
                    "A window cannot partition or order by %s, as values of %s do not compare. Use a part of it."
                            .formatted(value.sql(), value.type().sql()));
        }
    }

    private static TimeOrder order(Over over, PlanningContext context) {
        Plan input = over.input();
        List<EventTime> times = context.eventTimes(input);
        String cure = times.stream()
                .map(time -> input.schema().field(time.column()))
                .filter(field -> Types.isTimestamp(field.dataType()))
                .findFirst()
                .map(field -> "Write ORDER BY " + Names.quote(field.name()) + ".")
                .orElse("Order by a timestamp column that has a watermark, or by the window_time of a window.");
        if (over.orderBy().isEmpty()) {
            throw refusal(
                    over.calls().get(0), "a window without an order also holds the rows that are yet to come", cure);
        }
        SortKey key = over.orderBy().get(0);
        TimeOrder order = TimeOrder.of(key.expression());
        if (order == null || !key.ascending() || !(times.isEmpty() || context.isEventTime(input, order.column()))) {
            throw refusal(
                    over.calls().get(0),
                    "it is ordered by %s, and rows can only be answered in ascending event time"
                            .formatted(orderText(over.orderBy())),
                    cure);
        }
        if (over.orderBy().size() > 1) {
            throw refusal(
                    over.calls().get(0),
                    "rows of equal time count in the order of their arrival, not by further terms",
                    cure);
        }
        return order;
    }

    private static void requireLookingBack(WindowCall call) {
        String cure = call.cureForLookingAhead();
        if (cure != null) {
            throw refusal(call, "it needs rows that have not arrived", cure);
        }
    }

    private static GyreException refusal(WindowCall call, String cause, String cure) {
        return new GyreException(
                "NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING",
                "%s cannot run on a stream, because %s. %s A batch query takes any window."
                        .formatted(call.function().sql(), cause, cure));
    }
}
