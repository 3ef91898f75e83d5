package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.aggregate.AggregateCall;

/**
 * One aggregate over one frame.
 *
 * @param name says what it computes, so that a changed query finds its state again
 * @param oncePerTime whether only the first row of each time counts
 */
public record Feature(String name, AggregateCall call, boolean oncePerTime) {
    /** Whether this is an exact {@code count(DISTINCT)}, which has a way of its own to slide. */
    public boolean countsDistinct() {
        return call.distinct() && call.name().equals("count");
    }
}
