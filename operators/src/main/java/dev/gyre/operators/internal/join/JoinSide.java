package dev.gyre.operators.internal.join;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.List;

/**
 * How a join of streams treats the rows of one side.
 *
 * @param eligible what a row must meet by itself to have a partner
 * @param preserved whether a row without a partner is emitted
 */
public record JoinSide(
        StructType schema, List<RowKey.Part> key, Expression eligible, boolean preserved, Timing timing) {
    /**
     * When a side's rows are late and when they expire. A column may be {@link TimeColumn#NONE}.
     *
     * @param lateColumn the event time that rows are judged by
     * @param timeColumn the time that rows expire by
     * @param horizonMicros a row expires once its time is at most the watermark plus this; or {@link #NEVER}
     * @param bounded whether the condition sets that horizon, so that a row without a time has no partner
     */
    public record Timing(int lateColumn, int timeColumn, long horizonMicros, boolean bounded) {
        public static final long NEVER = Long.MIN_VALUE;

        public boolean expires() {
            return horizonMicros != NEVER;
        }
    }
}
