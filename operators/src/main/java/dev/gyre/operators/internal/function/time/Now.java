package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;

/** The query's own clock, which ticks in its input, so that a replay reads the same times. */
public final class Now {
    private Now() {}

    @Scalar(
            name = "current_timestamp",
            aliases = "now",
            deterministic = false,
            canFail = false,
            doc = "When the batch started or, under the continuous trigger, the time of the query's last tick.")
    @Sql("TIMESTAMP")
    public static long timestamp(RowContext context) {
        return context.clockMicros();
    }

    @Scalar(
            name = "localtimestamp",
            deterministic = false,
            canFail = false,
            doc = "`current_timestamp()` on the session's wall clock.")
    @Sql("TIMESTAMP_NTZ")
    public static long localTimestamp(RowContext context, Zone session) {
        return session.toLocal(context.clockMicros());
    }

    @Scalar(
            name = "current_date",
            aliases = "curdate",
            deterministic = false,
            canFail = false,
            doc = "The date of `current_timestamp()`.")
    @Sql("DATE")
    public static int date(RowContext context, Zone session) {
        return session.date(context.clockMicros());
    }

    @Rule(name = "current_timezone", doc = "The name of the session's time zone.")
    public static Expression timeZone(Invocation call) {
        call.requireCount(0);
        return Literal.of(Zone.of(call.settings().zone()).id().getId());
    }

    @Scalar(
            name = "is_late",
            deterministic = false,
            canFail = false,
            doc =
                    "Whether an earlier step, such as an OVER window, found the input row at hand behind its watermark. Spark lacks it.")
    public static boolean isLate(RowContext context) {
        return context.late();
    }
}
