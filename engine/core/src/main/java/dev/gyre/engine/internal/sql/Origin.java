package dev.gyre.engine.internal.sql;

import org.jspecify.annotations.Nullable;

/**
 * One column of one DataFrame, linked to the column that it was taken from unchanged. Origins are compared by identity.
 */
public final class Origin {
    private final @Nullable Origin parent;
    private final Origin root;
    private final boolean joined;

    /** The origin of a newly computed column. */
    public Origin() {
        parent = null;
        root = this;
        joined = false;
    }

    private Origin(Origin parent, boolean joined) {
        this.parent = parent;
        this.root = parent.root;
        this.joined = joined;
    }

    /** The same column in the next DataFrame. */
    public Origin next() {
        return new Origin(this, false);
    }

    /** The same column in a join of its DataFrame. */
    public Origin joined() {
        return new Origin(this, true);
    }

    /** How surely this is the column that {@code wanted} means, from 0 for not at all. */
    public int kinship(Origin wanted) {
        if (root != wanted.root) {
            return 0;
        }
        Origin child = null;
        for (Origin step = this; step != null; child = step, step = step.parent) {
            if (step == wanted) {
                // A DataFrame that was itself a side of the join beats one that was derived from it.
                return child == null || child.joined ? 3 : 2;
            }
        }
        return 1;
    }
}
