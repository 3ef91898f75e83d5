package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The rows that a window function sees. Both ends are inclusive. */
public record Frame(Kind kind, Bound start, Bound end) {
    /** The frame of a window without an order. */
    public static final Frame WHOLE_PARTITION = new Frame(Kind.ROWS, Bound.FIRST, Bound.LAST);

    /** The frame of an ordered window that names none. */
    public static final Frame RANGE_SO_FAR = new Frame(Kind.RANGE, Bound.FIRST, Bound.CURRENT);

    /** The frame of the functions that number rows. */
    public static final Frame ROWS_SO_FAR = new Frame(Kind.ROWS, Bound.FIRST, Bound.CURRENT);

    /** What the distances count: rows, or the ordering value's own units. */
    public enum Kind {
        ROWS,
        RANGE
    }

    /** Where a bound lies, in the order of the rows. */
    public enum Side {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /** One end of a frame. Only {@code PRECEDING} and {@code FOLLOWING} have a distance: a number or an interval. */
    public record Bound(Side side, @Nullable Literal distance) {
        public static final Bound FIRST = new Bound(Side.UNBOUNDED_PRECEDING, null);
        public static final Bound CURRENT = new Bound(Side.CURRENT_ROW, null);
        public static final Bound LAST = new Bound(Side.UNBOUNDED_FOLLOWING, null);

        public static Bound preceding(Literal distance) {
            return new Bound(Side.PRECEDING, distance);
        }

        public static Bound following(Literal distance) {
            return new Bound(Side.FOLLOWING, distance);
        }

        /** A bound as {@code rowsBetween} and {@code rangeBetween} take it, where the extremes mean unbounded. */
        public static Bound of(long offset) {
            if (offset == Long.MIN_VALUE || offset == Long.MAX_VALUE) {
                return offset < 0 ? FIRST : LAST;
            }
            long size = Math.abs(offset);
            Literal distance =
                    size == (int) size ? new Literal((int) size, DataType.INT) : new Literal(size, DataType.BIGINT);
            return offset == 0 ? CURRENT : new Bound(offset < 0 ? Side.PRECEDING : Side.FOLLOWING, distance);
        }

        public boolean unbounded() {
            return side == Side.UNBOUNDED_PRECEDING || side == Side.UNBOUNDED_FOLLOWING;
        }

        /** The exact distance from the current row, negative before it. Intervals count in microseconds or months. */
        public BigDecimal offset() {
            Object value = distance == null ? null : distance.value();
            if (distance == null || value == null) {
                return BigDecimal.ZERO;
            }
            BigDecimal size = value instanceof Number
                    ? new BigDecimal(value.toString())
                    : BigDecimal.valueOf(Values.toSlot(value, distance.type()));
            return side == Side.PRECEDING ? size.negate() : size;
        }

        public String sql() {
            return (distance == null ? "" : distance.sql() + " ") + side.name().replace('_', ' ');
        }
    }

    /** A frame as {@code rowsBetween} and {@code rangeBetween} take it. */
    public static Frame of(Kind kind, long start, long end) {
        return new Frame(kind, Bound.of(start), Bound.of(end));
    }

    public String sql() {
        return kind + " BETWEEN " + start.sql() + " AND " + end.sql();
    }
}
