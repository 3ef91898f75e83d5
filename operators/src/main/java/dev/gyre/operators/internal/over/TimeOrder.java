package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a stream's window is ordered: by a timestamp column, perhaps counted in whole units as by {@code unix_timestamp}.
 *
 * @param unitMicros the length of one of the ordering value's units
 */
public record TimeOrder(ColumnRef column, long unitMicros) {
    /** By the name of the call. {@code unix_timestamp} is resolved to {@code seconds}. */
    private static final Map<String, Long> UNITS = Map.of(
            "seconds", Micros.PER_SECOND,
            "unix_seconds", Micros.PER_SECOND,
            "unix_millis", Micros.PER_MILLI,
            "unix_micros", 1L);

    /** The order that an expression gives, or null if it is not that of a timestamp column. */
    public static @Nullable TimeOrder of(Expression ordering) {
        Expression value = Expressions.unlabeled(ordering);
        if (value instanceof ColumnRef column) {
            return Types.isTimestamp(column.type()) ? new TimeOrder(column, 1) : null;
        }
        if (value instanceof Cast cast && cast.type() == DataType.BIGINT) {
            return counted(cast.input(), Micros.PER_SECOND);
        }
        if (value instanceof Call call
                && UNITS.containsKey(call.name())
                && !call.arguments().isEmpty()) {
            return counted(call.arguments().get(0), UNITS.get(call.name()));
        }
        return null;
    }

    private static @Nullable TimeOrder counted(Expression time, long unitMicros) {
        return time instanceof ColumnRef column && column.type() == DataType.TIMESTAMP
                ? new TimeOrder(column, unitMicros)
                : null;
    }

    /** The start of the unit that a time lies in. */
    public long truncate(long timeMicros) {
        return unitMicros == 1 ? timeMicros : TimeColumn.plus(timeMicros, -Math.floorMod(timeMicros, unitMicros));
    }
}
