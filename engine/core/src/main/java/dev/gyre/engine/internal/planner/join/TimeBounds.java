package dev.gyre.engine.internal.planner.join;

import dev.gyre.engine.internal.dataflow.DataflowOptions;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.EventTime;
import dev.gyre.engine.internal.planner.PlanningContext;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.join.JoinSide;
import dev.gyre.operators.internal.join.TimeGap;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * What the condition of a join of streams says about time. A side's rows expire in one of three ways:
 *
 * <ol>
 *   <li>An event time is among the keys. Both sides' rows expire when the watermark reaches that key.
 *   <li>A term says that a row's time is after its partner's event time plus a constant. The row expires once every
 *       partner would be late. As in Spark, this is reckoned in whole milliseconds, and the loosest such term counts.
 *   <li>Only by {@code stateTtl}, which gives up on partners that could still come.
 * </ol>
 *
 * @param holdsBackMicros how far behind the watermark the event times of the join's output can be
 */
public record TimeBounds(JoinSide.Timing left, JoinSide.Timing right, TimeGap gap, long holdsBackMicros) {
    public static TimeBounds of(Join join, PlanningContext context) {
        int leftSize = join.left().schema().size();
        JoinCondition condition = JoinCondition.of(join.condition(), leftSize);
        List<TimeConstraint> constraints = condition.others().stream()
                .flatMap(term ->
                        TimeConstraint.of(term, leftSize, context.options().settings()).stream())
                .toList();
        Side left = new Side(join.left(), 0, condition.keys().left(), constraints, context);
        Side right = new Side(join.right(), leftSize, condition.keys().right(), constraints, context);
        int timeKey = left.timeKey().orElse(right.timeKey().orElse(-1));
        JoinSide.Timing leftTiming = left.timing(timeKey, right.first + right.lateColumn(timeKey));
        JoinSide.Timing rightTiming = right.timing(timeKey, left.first + left.lateColumn(timeKey));
        return new TimeBounds(
                leftTiming,
                rightTiming,
                gap(constraints, leftTiming.timeColumn(), leftSize + rightTiming.timeColumn()),
                Math.max(holdsBack(leftTiming), holdsBack(rightTiming)));
    }

    private static long holdsBack(JoinSide.Timing side) {
        return side.bounded() && side.lateColumn() != TimeColumn.NONE ? Math.max(0, -side.horizonMicros()) : 0;
    }

    private static TimeGap gap(List<TimeConstraint> constraints, int leftTime, int rightTime) {
        OptionalLong least = tightest(constraints, leftTime, rightTime);
        OptionalLong reverse = tightest(constraints, rightTime, leftTime);
        return least.isPresent() && reverse.isPresent()
                ? new TimeGap(least.getAsLong(), -reverse.getAsLong())
                : TimeGap.ANY;
    }

    private static OptionalLong tightest(List<TimeConstraint> constraints, int earlier, int later) {
        return constraints.stream()
                .filter(constraint -> constraint.earlier() == earlier && constraint.later() == later)
                .mapToLong(constraint -> constraint.offsetMicros() - constraint.slackMicros())
                .max();
    }

    /** One input, whose columns are counted from {@code first} in the constraints. */
    private record Side(
            Plan plan, int first, List<RowKey.Part> key, List<TimeConstraint> constraints, PlanningContext context) {
        OptionalInt timeKey() {
            return IntStream.range(0, key.size()).filter(this::isTimeKey).findFirst();
        }

        private boolean isTimeKey(int position) {
            return position >= 0
                    && !key.get(position).nullSafe()
                    && context.isEventTime(plan, key.get(position).value());
        }

        /** Of several event times, such as a timestamp and its window, the one that the condition relies on. */
        int lateColumn(int timeKey) {
            if (isTimeKey(timeKey) && key.get(timeKey).value() instanceof ColumnRef column) {
                return column.index();
            }
            return context.eventTimes(plan).stream()
                    .map(EventTime::column)
                    .min(Comparator.comparing(
                            column -> constraints.stream().noneMatch(term -> term.earlier() == first + column)))
                    .orElse(TimeColumn.NONE);
        }

        /** Takes the other side's late column as the constraints count it, which is out of its range if it has none. */
        JoinSide.Timing timing(int timeKey, int otherLateColumn) {
            int lateColumn = lateColumn(timeKey);
            if (timeKey >= 0 && key.get(timeKey).value() instanceof ColumnRef column) {
                return new JoinSide.Timing(lateColumn, column.index(), 0, true);
            }
            List<TimeConstraint> bounds = constraints.stream()
                    .filter(term -> term.earlier() == otherLateColumn && owns(term.later()))
                    .sorted(Comparator.comparing(term -> term.later() != first + lateColumn))
                    .toList();
            if (!bounds.isEmpty()) {
                int column = bounds.get(0).later();
                long horizonMicros = bounds.stream()
                        .filter(term -> term.later() == column)
                        .mapToLong(Side::horizon)
                        .min()
                        .orElseThrow();
                return new JoinSide.Timing(lateColumn, column - first, horizonMicros, true);
            }
            if (lateColumn == TimeColumn.NONE) {
                int constrained = constraints.stream()
                        .map(TimeConstraint::later)
                        .filter(this::owns)
                        .map(column -> column - first)
                        .findFirst()
                        .orElse(TimeColumn.NONE);
                return new JoinSide.Timing(lateColumn, constrained, JoinSide.Timing.NEVER, false);
            }
            long ttlMicros = context.options().stateTtlMicros();
            return new JoinSide.Timing(
                    lateColumn,
                    lateColumn,
                    ttlMicros == DataflowOptions.OFF ? JoinSide.Timing.NEVER : -ttlMicros,
                    false);
        }

        private boolean owns(int column) {
            return column >= first && column < first + plan.schema().size();
        }

        private static long horizon(TimeConstraint term) {
            return (Math.floorDiv(term.offsetMicros(), Micros.PER_MILLI) - (term.inclusive() ? 1 : 0))
                    * Micros.PER_MILLI;
        }
    }
}
