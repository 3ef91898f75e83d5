package dev.gyre.operators.internal.over;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A function over a frame: an aggregate, or one such as {@code lag} or {@code row_number} that only windows have. */
public record WindowCall(AggregateCall function, Frame frame) {
    /**
     * Checks a function against its window, as Spark does.
     *
     * @param frame the frame that the query wrote, or null for the function's default
     */
    public static WindowCall of(AggregateCall function, List<SortKey> orderBy, @Nullable Frame frame) {
        WindowFunction special = WindowFunction.named(function.name());
        if (special != null && orderBy.isEmpty()) {
            throw new GyreException(
                    "WINDOW_FUNCTION_FRAME_NOT_ORDERED",
                    "%s needs an ordered window. Add ORDER BY to its OVER clause.".formatted(function.sql()));
        }
        Frame required = special == null ? null : special.requiredFrame(function);
        if (required == null) {
            Frame usual = orderBy.isEmpty() ? Frame.WHOLE_PARTITION : Frame.RANGE_SO_FAR;
            return new WindowCall(function, frame == null ? usual : FrameChecks.checked(frame, orderBy));
        }
        if (frame != null && !frame.equals(required)) {
            throw new GyreException(
                    "WINDOW_FUNCTION_AND_FRAME_MISMATCH",
                    "%s has a frame of its own. Take %s out of its window.".formatted(function.sql(), frame.sql()));
        }
        return new WindowCall(function, required);
    }

    /** What to write in place of this call on a stream, or null if it reads no row after the current one. */
    public @Nullable String cureForLookingAhead() {
        WindowFunction special = WindowFunction.named(function.name());
        if (special == WindowFunction.LAG || special == WindowFunction.LEAD) {
            return frame.end().offset().signum() > 0 ? "Look back from the later row, with lag." : null;
        }
        if (special == WindowFunction.PERCENT_RANK
                || special == WindowFunction.CUME_DIST
                || special == WindowFunction.NTILE) {
            return "Use row_number, rank, or a percentile over the rows so far.";
        }
        return frame.end().unbounded()
                        || frame.end().offset().signum() > 0
                        || frame.start().offset().signum() > 0
                ? "End its frame at CURRENT ROW, or before it."
                : null;
    }

    public WindowCall map(UnaryOperator<Expression> rewrite) {
        return new WindowCall(function.map(rewrite), frame);
    }

    public String sql() {
        return function.sql() + " " + frame.sql();
    }
}
