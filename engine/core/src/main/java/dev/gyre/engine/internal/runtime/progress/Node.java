package dev.gyre.engine.internal.runtime.progress;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A box in the graph of a query's stages.
 *
 * @param inputs the places, in the list of nodes, of those that feed it; all come before it
 * @param ring where its input waits, if that can be seen
 */
public record Node(
        Kind kind,
        String label,
        List<Integer> inputs,
        @Nullable Ring ring) {
    /** What a node does. */
    public enum Kind {
        SOURCE,
        JOURNAL,
        STAGE,
        KEYED,
        SINK
    }

    /** How full a ring is. A sink's may hold more than its capacity, since it spills to the disk. */
    public record Ring(long used, long capacity, String unit) {
        public double fill() {
            return Math.min(1, (double) used / capacity);
        }
    }
}
