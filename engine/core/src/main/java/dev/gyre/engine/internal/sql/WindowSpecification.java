package dev.gyre.engine.internal.sql;

import dev.gyre.operators.internal.over.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code OVER}.
 *
 * @param base the named window that this one is, or adds to
 */
public record WindowSpecification(
        @Nullable String base,
        List<Term> partitionBy,
        List<Term.Ordered> orderBy,
        @Nullable Extent extent) {

    /** A frame whose distances are not yet evaluated. */
    public record Extent(Frame.Kind kind, Edge start, Edge end) {}

    /** One end of a frame. */
    public record Edge(Frame.Side side, @Nullable Term distance) {}
}
