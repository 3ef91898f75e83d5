package dev.gyre.operators.internal.stateful;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;

/** Reads a row's event time: a timestamp, or the end of a window. */
public final class TimeColumn {
    /** Stands for a null time and for no column at all. Such a row is never late and never expires. */
    public static final long NO_TIME = Long.MAX_VALUE;

    /** The index of a column that does not exist. */
    public static final int NONE = -1;

    private static final int WINDOW_END = 1;

    private final int column;
    private final boolean isWindow;
    private final Slice bytes = new Slice();
    private final BinaryRow window = new BinaryRow(2);

    public TimeColumn(StructType schema, int column) {
        this.column = column;
        this.isWindow = column != NONE && schema.field(column).dataType() instanceof StructType;
    }

    /** A time plus a duration, stopping at the ends of time. */
    public static long plus(long timeMicros, long durationMicros) {
        long sum = timeMicros + durationMicros;
        boolean overflows = ((timeMicros ^ sum) & (durationMicros ^ sum)) < 0;
        return !overflows ? sum : durationMicros > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    public long of(BinaryRow row) {
        if (column == NONE || row.isNull(column)) {
            return NO_TIME;
        }
        return isWindow ? window.wrap(row.getSlice(column, bytes)).getLong(WINDOW_END) : row.getLong(column);
    }
}
