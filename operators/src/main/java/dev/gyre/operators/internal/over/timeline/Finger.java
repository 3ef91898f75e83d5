package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/** Remembers a leaf, so that the next search that ends in it need not start at the root. */
public final class Finger {
    static final int BYTES = 3 * Long.BYTES;

    long leaf = Nodes.HEAD;

    /** The rank of the leaf's first row. */
    long start;

    /** The time of the row before that one. */
    long timeBefore;

    boolean isSet() {
        return leaf != Nodes.HEAD;
    }

    void clear() {
        leaf = Nodes.HEAD;
    }

    void read(UnsafeBuffer in, int at) {
        leaf = in.getLong(at);
        start = in.getLong(at + Long.BYTES);
        timeBefore = in.getLong(at + 2 * Long.BYTES);
    }

    void write(SliceBuilder out) {
        out.appendLong(leaf).appendLong(start).appendLong(timeBefore);
    }
}
