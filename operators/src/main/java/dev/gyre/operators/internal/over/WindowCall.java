package dev.gyre.operators.internal.over;

import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import java.util.function.UnaryOperator;

/** A function over a frame: an aggregate, or one such as {@code lag} or {@code row_number} that only windows have. */
public record WindowCall(AggregateCall function, Frame frame) {
    public WindowCall map(UnaryOperator<Expression> rewrite) {
        return new WindowCall(function.map(rewrite), frame);
    }
}
