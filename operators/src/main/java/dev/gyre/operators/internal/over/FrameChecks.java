package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.over.Frame.Bound;
import dev.gyre.operators.internal.over.Frame.Kind;
import dev.gyre.operators.internal.over.Frame.Side;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spark's rules for a frame that a query spells out. */
final class FrameChecks {
    private FrameChecks() {}

    static Frame checked(Frame frame, List<SortKey> orderBy) {
        if (frame.start().side() == Side.UNBOUNDED_FOLLOWING || frame.end().side() == Side.UNBOUNDED_PRECEDING) {
            throw refusal("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", frame, "It ends before it starts. Swap its bounds.");
        }
        if (frame.kind() == Kind.RANGE
                && orderBy.isEmpty()
                && !(frame.start().unbounded() && frame.end().unbounded())) {
            throw refusal("RANGE_FRAME_WITHOUT_ORDER", frame, "A range needs an order. Add ORDER BY to the window.");
        }
        Literal from = checkedDistance(frame, frame.start(), orderBy);
        Literal to = checkedDistance(frame, frame.end(), orderBy);
        if (from != null && to != null) {
            if (Types.isNumeric(from.type())
                    ? !Types.isNumeric(to.type())
                    : from.type().getClass() != to.type().getClass()) {
                throw refusal("SPECIFIED_WINDOW_FRAME_DIFF_TYPES", frame, "Give both bounds the same type.");
            }
            if (frame.start().offset().compareTo(frame.end().offset()) > 0) {
                throw refusal(
                        "SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", frame, "It ends before it starts. Swap its bounds.");
            }
        }
        return frame;
    }

    private static @Nullable Literal checkedDistance(Frame frame, Bound bound, List<SortKey> orderBy) {
        Literal distance = bound.distance();
        if (distance == null) {
            return null;
        }
        Object value = distance.value();
        if (value == null || (value instanceof Number number && !Double.isFinite(number.doubleValue()))) {
            throw refusal("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", frame, "Give a number or an interval.");
        }
        if (frame.kind() == Kind.ROWS) {
            if (distance.type() != DataType.INT) {
                throw refusal(
                        "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                        frame,
                        "ROWS counts rows, with an INT. For a length of time, write RANGE.");
            }
            return distance;
        }
        if (orderBy.size() > 1) {
            throw refusal("RANGE_FRAME_MULTI_ORDER", frame, "A distance needs one ordering value. Drop the others.");
        }
        DataType ordering = orderBy.get(0).expression().type();
        if (!Types.isNumeric(ordering) && !Types.isDatetime(ordering) && !Types.isInterval(ordering)) {
            throw refusal(
                    "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                    frame,
                    "Values of %s have no distance. Write ROWS, or order by a number or a time."
                            .formatted(ordering.sql()));
        }
        if (!Types.isNumeric(distance.type()) && !Types.isInterval(distance.type())) {
            throw refusal("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", frame, "Give a number or an interval.");
        }
        if (!measures(distance.type(), ordering)) {
            throw refusal(
                    "RANGE_FRAME_INVALID_TYPE",
                    frame,
                    "%s is no distance between values of %s. Between timestamps, write one like INTERVAL 10 MINUTES."
                            .formatted(distance.sql(), ordering.sql()));
        }
        return distance;
    }

    private static boolean measures(DataType distance, DataType ordering) {
        if (ordering == DataType.TIMESTAMP || ordering == DataType.TIMESTAMP_NTZ) {
            return Types.isInterval(distance);
        }
        if (ordering == DataType.DATE) {
            return distance == DataType.INT
                    || distance instanceof YearMonthIntervalType
                    || (distance instanceof DayTimeIntervalType days && days.end() == DayTimeIntervalType.Unit.DAY);
        }
        return Types.isNumeric(ordering)
                ? Types.isNumeric(distance)
                : Types.isInterval(ordering) && ordering.getClass() == distance.getClass();
    }

    private static GyreException refusal(String condition, Frame frame, String cure) {
        return new GyreException("DATATYPE_MISMATCH." + condition, "Cannot use the frame " + frame.sql() + ". " + cure);
    }
}
