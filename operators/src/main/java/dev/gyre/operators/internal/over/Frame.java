package dev.gyre.operators.internal.over;

/**
 * The rows that a window function sees. Both ends are inclusive offsets from the current row, negative before it: in
 * rows or, for a range, in the ordering value's own units (microseconds for a timestamp, days for a date).
 */
public record Frame(Kind kind, long start, long end) {
    public static final long UNBOUNDED_PRECEDING = Long.MIN_VALUE;
    public static final long CURRENT_ROW = 0;
    public static final long UNBOUNDED_FOLLOWING = Long.MAX_VALUE;

    /** What the offsets count. */
    public enum Kind {
        ROWS,
        RANGE
    }
}
